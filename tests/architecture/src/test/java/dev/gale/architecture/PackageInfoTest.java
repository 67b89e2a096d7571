package dev.gale.architecture;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** This reads the sources, since javac writes no class for a package-info without annotations. */
class PackageInfoTest {
  @Test
  void everyPackageIsDescribed() throws IOException {
    Set<Path> packages = new TreeSet<>();
    for (Path module : Product.MODULES) {
      try (Stream<Path> files = Files.walk(module.resolve("src/main/java"))) {
        files
            .filter(file -> file.toString().endsWith(".java"))
            .map(Path::getParent)
            .forEach(packages::add);
      }
    }

    assertThat(packages)
        .isNotEmpty()
        .filteredOn(folder -> !Files.exists(folder.resolve("package-info.java")))
        .as("packages without a package-info.java")
        .isEmpty();
  }
}
