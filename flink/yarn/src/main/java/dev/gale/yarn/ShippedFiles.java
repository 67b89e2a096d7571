package dev.gale.yarn;

import dev.gale.flink.guard.RestGuard;
import dev.gale.guard.MaskedLogs;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.yarn.YarnClusterDescriptor;
import org.apache.flink.yarn.configuration.YarnConfigOptions;
import org.apache.flink.yarn.configuration.YarnConfigOptionsInternal;

/** What YARN copies into each container, in place of a Flink distribution. */
final class ShippedFiles {
  /** In a container's working directory, which it shares with the user's files. */
  static final String FOLDER = "gale-files";

  private static final String LOG_CONFIG = "log4j.properties";

  private final Path staging;
  private final Path folder;
  private final Configuration options;

  ShippedFiles(Path staging, Configuration options) throws IOException {
    this.staging = staging;
    this.options = options;
    folder = Files.createDirectories(staging.resolve(FOLDER));
  }

  /** Where to write a file that containers find in {@link #FOLDER}. */
  Path file(String name) {
    return folder.resolve(name);
  }

  /** Gathers the rest, and names it all in the options. */
  void addAll(Path jobJar) throws IOException {
    addFlink();
    RestGuard.writeJarIn(folder);
    List<String> shipped =
        new ArrayList<>(options.getOptional(YarnConfigOptions.SHIP_FILES).orElse(List.of()));
    addLogConfig(shipped);
    shipped.add(folder.toString());
    options.set(YarnConfigOptions.SHIP_FILES, shipped);
    options.set(PipelineOptions.JARS, List.of(jobJar.toUri().toString()));
  }

  /** The client's own Flink, Hadoop and Log4j. Gale's classes travel in the job jar. */
  private void addFlink() throws IOException {
    Path flinkYarn = jarOf(YarnClusterDescriptor.class);
    if (!options.contains(YarnConfigOptions.FLINK_DIST_JAR)) {
      options.set(YarnConfigOptions.FLINK_DIST_JAR, flinkYarn.toString());
    }
    for (Path member : List.of(jarOf(Configuration.class), flinkYarn)) {
      try (Stream<Path> lib = Files.list(member.getParent())) {
        for (Path jar :
            lib.filter(jar -> isForContainers(jar) && !jar.equals(flinkYarn)).toList()) {
          Files.createSymbolicLink(folder.resolve(jar.getFileName()), jar);
        }
      }
    }
  }

  private static boolean isForContainers(Path file) {
    return file.getFileName().toString().matches("(?!gale-|picocli-).*\\.jar");
  }

  private static Path jarOf(Class<?> member) {
    return Path.of(
        URI.create(member.getProtectionDomain().getCodeSource().getLocation().toString()));
  }

  /** A log4j.properties among the user's shipped files replaces Gale's. */
  private void addLogConfig(List<String> shipped) throws IOException {
    Path config = staging.resolve(LOG_CONFIG);
    // Flink goes by this file's name to write the containers' logging flags.
    options.set(YarnConfigOptionsInternal.APPLICATION_LOG_CONFIG_FILE, config.toString());
    String own =
        shipped.stream().filter(file -> Path.of(file).endsWith(LOG_CONFIG)).findAny().orElse(null);
    shipped.remove(own);
    if (own == null) {
      MaskedLogs.writeConfig(ShippedFiles.class, config);
    } else {
      Files.copy(Path.of(own), config);
    }
  }
}
