package dev.gale.e2e.kubelet;

import dev.gale.flink.internal.FlinkInternals;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.GlobalConfiguration;

/**
 * Stands in for Flink's official image: its layout with Flink's jars and none of Gale's, on this
 * machine's system folders and JDK. Flink's start scripts are in no Maven artifact, so short ones
 * take their place.
 */
final class FlinkImage {
  static final String NAME = "flink:" + FlinkInternals.version() + "-java17";
  static final String CONF = "/opt/flink/conf";
  static final Path SCRIPTS = Path.of("src/test/resources/kubelet").toAbsolutePath();

  private static final String JDK = System.getProperty("java.home");

  private final Path lib;
  private final Path opt;

  FlinkImage(Path folder, Path s3Plugin) throws IOException {
    lib = Files.createDirectories(folder.resolve("lib"));
    opt = Files.createDirectories(folder.resolve("opt"));
    for (String module : List.of("cli/commands", "flink/kubernetes")) {
      try (Stream<Path> jars = Files.list(Path.of("../..", module, "target/lib"))) {
        for (Path jar : jars.toList()) {
          if (!jar.getFileName().toString().matches("(gale|picocli)-.*")) {
            Files.copy(jar, lib.resolve(jar.getFileName()));
          }
        }
      }
    }
    Files.copy(s3Plugin, opt.resolve("flink-s3-fs-hadoop-" + FlinkInternals.version() + ".jar"));
  }

  /** Fills a container's root, and returns what must be mounted in it. */
  List<Mount> unpack(Path root) throws IOException {
    Path scripts = SCRIPTS.resolve("image");
    try (Stream<Path> files = Files.walk(scripts)) {
      for (Path file : files.toList()) {
        Files.copy(
            file, root.resolve(scripts.relativize(file)), StandardCopyOption.COPY_ATTRIBUTES);
      }
    }
    Files.createDirectories(root.resolve("tmp"));
    List<Mount> mounts = new ArrayList<>();
    Stream.of("/bin", "/dev", "/etc", "/lib", "/lib64", "/sys", "/usr", JDK)
        .filter(folder -> Files.exists(Path.of(folder)))
        .forEach(folder -> mounts.add(new Mount(Path.of(folder), folder, true)));
    mounts.add(new Mount(lib, "/opt/flink/lib", false));
    mounts.add(new Mount(opt, "/opt/flink/opt", false));
    return mounts;
  }

  /** The image's variables, and those that Flink's scripts derive from the mounted config. */
  Map<String, String> environment(Path conf, boolean isJobManager) {
    Configuration options = GlobalConfiguration.loadConfiguration(conf.toString());
    String flags =
        Stream.of(
                CoreOptions.FLINK_DEFAULT_JVM_OPTIONS,
                CoreOptions.FLINK_JVM_OPTIONS,
                isJobManager
                    ? CoreOptions.FLINK_DEFAULT_JM_JVM_OPTIONS
                    : CoreOptions.FLINK_DEFAULT_TM_JVM_OPTIONS,
                isJobManager ? CoreOptions.FLINK_JM_JVM_OPTIONS : CoreOptions.FLINK_TM_JVM_OPTIONS)
            .map(option -> options.get(option, ""))
            .collect(Collectors.joining(" "));
    return Map.of(
        "PATH",
        "/opt/flink/bin:" + JDK + "/bin:/usr/bin:/bin",
        "FLINK_HOME",
        "/opt/flink",
        "FLINK_CONF_DIR",
        CONF,
        "FLINK_PLUGINS_DIR",
        "/opt/flink/plugins",
        "FLINK_ENV_JAVA_OPTS",
        flags);
  }
}
