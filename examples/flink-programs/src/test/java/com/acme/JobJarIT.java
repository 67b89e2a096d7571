package com.acme;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;
import org.junit.jupiter.api.Test;

class JobJarIT {
  @Test
  void holdsGaleAndStormButNothingThatClashesWithFlinks() throws IOException {
    try (JarFile jar = new JarFile("target/flink-programs.jar")) {
      assertThat(jar.stream().map(ZipEntry::getName))
          .contains("META-INF/services/dev.gale.bridge.worker.Worker$Factory", "defaults.yaml")
          .noneMatch(
              name ->
                  name.matches(
                      "(org/(objenesis|slf4j|apache/flink/runtime)|com/esotericsoftware)/.*"));
    }
  }
}
