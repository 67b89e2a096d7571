package dev.gale.application;

import dev.gale.application.container.ContainerOptions;
import dev.gale.bridge.Storage;
import dev.gale.flink.control.Launch;
import dev.gale.guard.Keytool;
import dev.gale.process.parent.JvmFlags;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.SecurityOptions;

/**
 * Mutual TLS on every port of one application, with a key that is made for it and is all that it
 * trusts. Whoever can read the storage can use it.
 */
public record TopologyKey(Launch launch, Storage storage, Path scratch) {
  public static final String FILE = "key.p12";

  /** Whether the user has turned Flink's TLS on or off themselves. */
  public static boolean isTlsSetIn(Launch launch) {
    return launch.flinkOptions().keySet().stream()
        .anyMatch(key -> key.matches("security\\.ssl\\.((internal|rest)\\.)?enabled"));
  }

  /**
   * Makes the key in {@code file}, keeps it for clients, and has the containers demand it. The
   * caller puts it into their {@code containerFolder} as {@link #FILE}.
   */
  public void generate(Path file, String containerFolder, Configuration options)
      throws IOException {
    Failures.attempt(
        "Cannot make a TLS key with keytool",
        () -> {
          Keytool.generate(file, "gale", "CN=gale");
          return file;
        });
    try (InputStream key = Files.newInputStream(file)) {
      storage.write(stored(), key);
    }
    String inContainer = containerFolder + "/" + FILE;
    options.addAll(demanding("internal", inContainer));
    options.addAll(forRest(inContainer));
    ContainerOptions.prepend(
        options, CoreOptions.FLINK_DEFAULT_JVM_OPTIONS, JvmFlags.TLS_WITH_ANY_HOST);
  }

  /** No options if the application has no key. */
  public Configuration clientOptions() {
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

  public void deleteLocalCopy() {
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
    options.setString(prefix + "key-password", Keytool.PASSWORD);
    for (String store : List.of("keystore", "truststore")) {
      options.setString(prefix + store, file);
      options.setString(prefix + store + "-password", Keytool.PASSWORD);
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
