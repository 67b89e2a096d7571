package dev.gale.yarn;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gale.application.Failures;
import dev.gale.application.container.ContainerOptions;
import dev.gale.bridge.Storage;
import dev.gale.flink.control.Launch;
import dev.gale.process.parent.JvmFlags;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.SecurityOptions;

/**
 * Mutual TLS on every port of one application, with a key that is made for it and is all that it
 * trusts. Whoever can read the storage can use it.
 */
record TopologyKey(Launch launch, Storage storage, Path scratch) {
  private static final String FILE = "key.p12";

  /** The format demands one. It is the folders' permissions that guard the key. */
  private static final String PASSWORD = "unguarded";

  /** Makes the key, keeps it for clients, and has the containers demand it. */
  void generate(ShippedFiles shipped, Configuration options) throws IOException {
    Path file = shipped.file(FILE);
    Failures.attempt("Cannot make a TLS key with keytool", () -> runKeytool(file));
    try (InputStream key = Files.newInputStream(file)) {
      storage.write(stored(), key);
    }
    String inContainer = ShippedFiles.FOLDER + "/" + FILE;
    options.addAll(demanding("internal", inContainer));
    options.addAll(forRest(inContainer));
    ContainerOptions.prepend(
        options, CoreOptions.FLINK_DEFAULT_JVM_OPTIONS, JvmFlags.TLS_WITH_ANY_HOST);
  }

  /** The JDK has no API that makes a certificate. */
  private static Path runKeytool(Path file) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(List.of("-genkeypair", "-keyalg", "RSA", "-keysize", "3072"));
    command.addAll(List.of("-alias", "gale", "-dname", "CN=gale", "-validity", "36500"));
    command.addAll(List.of("-startdate", "-1d")); // Another host's clock may be behind.
    command.addAll(List.of("-keystore", file.toString(), "-storepass", PASSWORD));
    Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
    if (keytool.waitFor() != 0) {
      throw new IOException(output);
    }
    return file;
  }

  /** No options if the application has no key. */
  Configuration clientOptions() {
    return Failures.attempt(
        "Cannot read the TLS key of " + launch.deployment().name(),
        () -> {
          try (InputStream key = storage.read(stored())) {
            Files.copy(key, localCopy(), StandardCopyOption.REPLACE_EXISTING);
            return forRest(localCopy().toString());
          } catch (FileNotFoundException none) {
            return new Configuration();
          }
        });
  }

  void deleteLocalCopy() {
    Failures.attempt("Cannot delete " + localCopy(), () -> Files.deleteIfExists(localCopy()));
  }

  private static Configuration forRest(String file) {
    Configuration options = demanding("rest", file);
    options.set(SecurityOptions.SSL_REST_AUTHENTICATION_ENABLED, true);
    options.set(SecurityOptions.SSL_REST_VERIFY_HOSTNAME, false);
    return options;
  }

  private static Configuration demanding(String ports, String file) {
    String prefix = "security.ssl." + ports + ".";
    Configuration options = new Configuration();
    options.setString(prefix + "enabled", "true");
    options.setString(prefix + "key-password", PASSWORD);
    for (String store : List.of("keystore", "truststore")) {
      options.setString(prefix + store, file);
      options.setString(prefix + store + "-password", PASSWORD);
    }
    return options;
  }

  private String stored() {
    return launch.folder() + "/" + FILE;
  }

  private Path localCopy() {
    return scratch.resolve(launch.id() + "-" + FILE);
  }
}
