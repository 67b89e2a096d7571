package dev.gale.web.actions;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.gale.config.GaleKeys;
import dev.gale.secrets.Secrets;
import dev.gale.server.NimbusServer;
import dev.gale.server.UiApp;
import dev.gale.web.http.Fields;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.storm.Config;
import org.apache.storm.security.auth.digest.DigestSaslTransportPlugin;
import org.apache.storm.shade.org.yaml.snakeyaml.Yaml;

/**
 * Runs {@code gale jar} on an uploaded jar, so that no user's main runs inside the server. That
 * process gets a port and a password of its own, whatever guards the server's usual port.
 */
record JarSubmission(UiApp.Backend backend, SubmitForm form, Path folder) {
  private static final Duration LIMIT = Duration.ofMinutes(10);
  private static final int OUTPUT_BYTES = 64 * 1024;
  private static final Pattern LAST_WORDS = Pattern.compile("(?m)^gale: ");

  /** Takes the jar, which the web server deletes when the request ends. */
  static JarSubmission upload(UiApp.Backend backend, SubmitForm form) throws IOException {
    JarSubmission submission =
        new JarSubmission(backend, form, Files.createTempDirectory("submit"));
    try (InputStream content = form.jar().content()) {
      Files.copy(content, submission.folder.resolve(SubmitForm.JAR_FILE));
      Files.writeString(submission.folder.resolve(SubmitForm.OVERRIDE_FILE), form.override());
      return submission;
    } catch (IOException e) {
      submission.discard();
      throw e;
    }
  }

  Fields run(CompletableFuture<Void> stop) throws IOException, InterruptedException {
    try {
      Map<String, Object> conf = privateAccess(folder);
      // Only gale jar submits there, which has linked its jars.
      try (NimbusServer port = NimbusServer.start(backend.nimbus(), conf, (jars, storm) -> jars)) {
        conf.put(Config.NIMBUS_THRIFT_PORT, port.port());
        Files.writeString(folder.resolve(SubmitForm.CONFIG_FILE), new Yaml().dump(forMain(conf)));
        return runGale(stop);
      }
    } finally {
      discard();
    }
  }

  void discard() throws IOException {
    MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
  }

  private static Map<String, Object> privateAccess(Path folder) throws IOException {
    String user = System.getProperty("user.name").replaceAll("[^\\w.-]", "_");
    String password = UUID.randomUUID().toString();
    String jaas =
        """
        StormServer { Digest required user_%1$s="%2$s"; };
        StormClient { Digest required username="%1$s" password="%2$s"; };
        """
            .formatted(user, password);
    Map<String, Object> conf = new HashMap<>();
    conf.put(Config.NIMBUS_SEEDS, List.of("127.0.0.1"));
    conf.put(Config.NIMBUS_THRIFT_PORT, 0);
    conf.put(Config.STORM_THRIFT_TRANSPORT_PLUGIN, DigestSaslTransportPlugin.class.getName());
    conf.put(
        "java.security.auth.login.config",
        Files.writeString(folder.resolve("jaas.conf"), jaas).toString());
    return conf;
  }

  /** A main may read storm.yaml, so it gets the server's. */
  private Map<String, Object> forMain(Map<String, Object> access) {
    Map<String, Object> conf = new HashMap<>(backend.settings());
    conf.keySet().removeIf(key -> key.startsWith("nimbus.thrift.") && key.contains("tls"));
    conf.putAll(access);
    conf.put(GaleKeys.TARGET, "server");
    return conf;
  }

  private Fields runGale(CompletableFuture<Void> stop) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("gale.home"), "bin", "gale").toString());
    command.addAll(form.arguments());
    Path output = folder.resolve("output");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile());
    builder.environment().put("GALE_DIR", System.getProperty("gale.dir"));
    Process gale = builder.start();
    boolean hasEnded;
    try {
      gale.getOutputStream().close();
      CompletableFuture.anyOf(gale.onExit(), stop)
          .completeOnTimeout(null, LIMIT.toSeconds(), TimeUnit.SECONDS)
          .join();
      hasEnded = !gale.isAlive();
    } finally {
      gale.descendants().forEach(ProcessHandle::destroyForcibly);
      gale.destroyForcibly().waitFor();
    }
    String printed = secrets().hideIn(endOf(output));
    Fields result = new Fields().with("output", printed);
    if (!hasEnded) {
      String when = stop.isDone() ? "" : " after " + LIMIT.toMinutes() + " minutes";
      return result.with(
          "error",
          "main was stopped" + when + ". A topology that it had submitted by then runs on.");
    }
    return gale.exitValue() == 0
        ? result
        : result.with("error", errorIn(printed, gale.exitValue()));
  }

  Secrets secrets() {
    Map<String, Object> conf = new HashMap<>(backend.settings());
    form.settings().stream().map(s -> s.split("=", 2)).forEach(pair -> conf.put(pair[0], pair[1]));
    return Secrets.of(conf);
  }

  /** Gale's last words, which a talkative main would bury. */
  private static String errorIn(String printed, int status) {
    return LAST_WORDS
        .matcher(printed)
        .results()
        .reduce((earlier, later) -> later)
        .map(found -> withoutFrames(printed.substring(found.end())))
        .orElse("main ended with status " + status + ".");
  }

  private static String withoutFrames(String words) {
    String first = words.lines().findFirst().orElse("");
    return words
        .lines()
        .filter(line -> line.equals(first) || !(line.startsWith("\t") || first.endsWith(line)))
        .collect(Collectors.joining("\n"));
  }

  private static String endOf(Path file) throws IOException {
    try (InputStream text = Files.newInputStream(file)) {
      long skipped = Math.max(0, Files.size(file) - OUTPUT_BYTES);
      text.skipNBytes(skipped);
      String end = new String(text.readNBytes(OUTPUT_BYTES), UTF_8);
      // Half a secret would not be known for one.
      return skipped == 0 ? end : "…\n" + end.substring(end.indexOf('\n') + 1);
    }
  }
}
