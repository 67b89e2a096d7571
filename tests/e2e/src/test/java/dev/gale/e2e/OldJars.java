package dev.gale.e2e;

import java.nio.file.Path;

/** Jars that were built for older Storms: the tests' own, and published ones. */
final class OldJars {
  static final Path FOR_0_9 = Gale.CHECKOUT.resolve("tests/old-jars/storm-0.9/target/app.jar");
  static final Path FOR_1_2 = Gale.CHECKOUT.resolve("tests/old-jars/storm-1.2/target/app.jar");

  private OldJars() {}

  static Path starter(String version) {
    return published("storm-starter-" + version);
  }

  static Path published(String name) {
    return Path.of("target/published", name + ".jar").toAbsolutePath();
  }
}
