package dev.gale.web.actions;

import dev.gale.bridge.RefusedException;
import dev.gale.web.http.Input;
import io.javalin.http.Context;
import io.javalin.http.UploadedFile;
import java.util.ArrayList;
import java.util.List;

/**
 * The arguments of {@code gale jar} or {@code gale upgrade}, from a form. A text is empty if it was
 * not given.
 *
 * @param override the content of an override file
 * @param settings each as {@code KEY=VALUE}
 * @param upgrades the name of the topology that it replaces
 * @param dropped the components that start without their state, separated by commas
 */
record SubmitForm(
    UploadedFile jar,
    String mainClass,
    List<String> args,
    String override,
    List<String> settings,
    String upgrades,
    String savepoint,
    String dropped,
    boolean startsEmpty) {
  static final String JAR_FILE = "topology.jar";
  static final String CONFIG_FILE = "storm.yaml";
  static final String OVERRIDE_FILE = "override.yaml";

  static SubmitForm in(Context request) {
    UploadedFile jar = Input.file(request, "jar");
    String mainClass = Input.field(request, "mainClass");
    if (jar == null
        || !mainClass.matches("\\p{javaJavaIdentifierStart}[\\p{javaJavaIdentifierPart}.]*")) {
      throw new RefusedException(
          "Send a form with the file 'jar' and a class name in 'mainClass'.");
    }
    List<String> settings = request.formParams("setting");
    if (!settings.stream().allMatch(setting -> setting.matches("(?s)\\w[^=\\s]*=.*"))) {
      throw new RefusedException("Write each setting as KEY=VALUE.");
    }
    String savepoint = Input.field(request, "savepoint");
    if (!savepoint.matches("(?s)(([\\w+.-]+:)?/.*)?")) {
      throw new RefusedException("Give the savepoint as an absolute path or a URI.");
    }
    return new SubmitForm(
        jar,
        mainClass,
        request.formParams("arg"),
        String.join("", request.formParams("override")),
        settings,
        Input.field(request, "upgrades"),
        savepoint,
        Input.field(request, "dropped"),
        request.formParam("startsEmpty") != null);
  }

  /** For {@code gale} in a folder with the files named above. No text can pass for an option. */
  List<String> arguments() {
    List<String> words = new ArrayList<>();
    words.addAll(List.of(upgrades.isEmpty() ? "jar" : "upgrade", "--config", CONFIG_FILE));
    if (!override.isBlank()) {
      words.add("--override=" + OVERRIDE_FILE);
    }
    settings.forEach(setting -> words.addAll(List.of("-c", setting)));
    if (!savepoint.isEmpty()) {
      words.add("--from-savepoint=" + savepoint);
    }
    if (!dropped.isEmpty()) {
      words.add("--drop-state=" + dropped.replaceAll("\\s*,\\s*", ","));
    }
    if (startsEmpty) {
      words.add("--start-empty");
    }
    words.add("--");
    if (!upgrades.isEmpty()) {
      words.add(upgrades);
    }
    words.addAll(List.of(JAR_FILE, mainClass));
    words.addAll(args);
    return words;
  }
}
