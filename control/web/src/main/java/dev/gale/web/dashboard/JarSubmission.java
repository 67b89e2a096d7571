package dev.gale.web.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.gale.bridge.RefusedException;
import dev.gale.config.GaleKeys;
import dev.gale.secrets.Secrets;
import dev.gale.server.NimbusServer;
import dev.gale.server.UiApp;
import dev.gale.web.http.Fields;
import dev.gale.web.http.Input;
import io.javalin.http.Context;
import io.javalin.http.UploadedFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.apache.storm.Config;
import org.apache.storm.security.auth.digest.DigestSaslTransportPlugin;
import org.apache.storm.shade.org.yaml.snakeyaml.Yaml;

/**
 * Runs {@code gale jar} on an uploaded jar, so that no user's main runs inside the server. That
 * process gets a port and a password of its own, whatever guards the server's usual port.
 */
record JarSubmission(UiApp.Backend backend) {
  private static final Duration LIMIT = Duration.ofMinutes(10);
  private static final int OUTPUT_BYTES = 64 * 1024;

  /** Takes a form with the file {@code jar}, {@code mainClass}, and an {@code arg} for each. */
  Fields run(Context request) throws IOException, InterruptedException {
    UploadedFile upload = Input.file(request, "jar");
    String mainClass = Objects.requireNonNullElse(request.formParam("mainClass"), "").strip();
    if (upload == null
        || !mainClass.matches("\\p{javaJavaIdentifierStart}[\\p{javaJavaIdentifierPart}.]*")) {
      throw new RefusedException(
          "Send a form with the file 'jar' and a class name in 'mainClass'.");
    }
    Path folder = Files.createTempDirectory("submit");
    try (InputStream content = upload.content()) {
      Files.copy(content, folder.resolve("topology.jar"));
      Map<String, Object> conf = privateAccess(folder);
      try (NimbusServer port = NimbusServer.start(backend.nimbus(), conf)) {
        conf.put(Config.NIMBUS_THRIFT_PORT, port.port());
        Files.writeString(folder.resolve("storm.yaml"), new Yaml().dump(forMain(conf)));
        return runGale(folder, mainClass, request.formParams("arg"));
      }
    } finally {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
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

  private Fields runGale(Path folder, String mainClass, List<String> args)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("gale.home"), "bin", "gale").toString());
    command.addAll(List.of("jar", "--config", "storm.yaml", "topology.jar", mainClass, "--"));
    command.addAll(args);
    Path output = folder.resolve("output");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile());
    builder.environment().put("GALE_DIR", System.getProperty("gale.dir"));
    Process gale = builder.start();
    try {
      gale.getOutputStream().close();
      boolean hasEnded = gale.waitFor(LIMIT.toSeconds(), TimeUnit.SECONDS);
      String note = hasEnded ? "" : "\nmain was stopped after " + LIMIT.toMinutes() + " minutes.";
      return new Fields()
          .with("succeeded", hasEnded && gale.exitValue() == 0)
          .with("output", Secrets.of(backend.settings()).hideIn(endOf(output)) + note);
    } finally {
      gale.descendants().forEach(ProcessHandle::destroyForcibly);
      gale.destroyForcibly().waitFor();
    }
  }

  private static String endOf(Path file) throws IOException {
    try (InputStream text = Files.newInputStream(file)) {
      text.skipNBytes(Math.max(0, Files.size(file) - OUTPUT_BYTES));
      return new String(text.readNBytes(OUTPUT_BYTES), UTF_8);
    }
  }
}
