package dev.gale.cli.cluster;

import dev.gale.cli.launcher.StormSide;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/** A cluster's own copy of Gale's jars, which a rebuild of the checkout cannot touch. */
record Installation(Path root) {
  private static final String LIB = "lib";

  /** Each job brings its own Gale, as it does to any other cluster. */
  private static final Pattern NOT_FOR_FLINK = Pattern.compile("(gale|picocli|maven|plexus)-.*");

  private static final Pattern ZOOKEEPER =
      Pattern.compile("(storm-shaded-deps|metrics-core|slf4j-api|log4j-(api|core|slf4j2-impl))-.*");

  /** Copies the jars that this process runs on into a new folder under {@code parent}. */
  static Installation copyOwn(Path parent) throws IOException {
    Installation copy =
        new Installation(Files.createTempDirectory(Files.createDirectories(parent), ""));
    String launcher = System.getProperty("java.class.path").split(File.pathSeparator, -1)[0];
    copyWithLib(Path.of(launcher).toAbsolutePath(), copy.launcher());
    copyWithLib(Path.of(System.getProperty("gale.platform")), copy.platformList());
    copyWithLib(StormSide.webJar(), copy.webJar());
    PathUtils.copyDirectory(Path.of(System.getProperty("gale.legacy")), copy.legacy());
    return copy;
  }

  void addForFlink(List<Path> jars) throws IOException {
    for (Path jar : jars) {
      Files.copy(jar, launcher().resolveSibling(LIB).resolve(jar.getFileName()));
    }
  }

  private static void copyWithLib(Path file, Path target) throws IOException {
    Path lib = Files.createDirectories(target.resolveSibling(LIB));
    Files.copy(file, target);
    for (Path jar : jarsBeside(file, Pattern.compile(".*\\.jar"), true)) {
      Files.copy(jar, lib.resolve(jar.getFileName()));
    }
  }

  private static List<Path> jarsBeside(Path file, Pattern names, boolean wanted)
      throws IOException {
    try (Stream<Path> jars = Files.list(file.resolveSibling(LIB))) {
      return jars.filter(jar -> names.matcher(jar.getFileName().toString()).matches() == wanted)
          .sorted()
          .toList();
    }
  }

  Path launcher() {
    return root.resolve("cli").resolve("gale-cli.jar");
  }

  Path platformList() {
    return root.resolve("platform").resolve("classpath");
  }

  /** What goes behind the jars of older clients. */
  Path legacy() {
    return root.resolve("legacy");
  }

  Path webJar() {
    return root.resolve("web").resolve("gale-web.jar");
  }

  List<Path> flinkJars() throws IOException {
    return jarsBeside(launcher(), NOT_FOR_FLINK, false);
  }

  List<Path> zooKeeperJars() throws IOException {
    return jarsBeside(platformList(), ZOOKEEPER, true);
  }
}
