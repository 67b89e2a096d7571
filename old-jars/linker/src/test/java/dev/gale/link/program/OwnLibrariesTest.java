package dev.gale.link.program;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.bridge.StormVersion;
import dev.gale.link.classes.Jars;
import dev.gale.link.fix.Relocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OwnLibrariesTest {
  private static final String REGISTRY = "com/codahale/metrics/MetricRegistry";

  @TempDir Path dir;

  @ParameterizedTest
  @CsvSource({
    "org/bouncycastle/util/Arrays, 2.6.3, 2.6.4",
    "com/rabbitmq/client/Channel, 2.6.2, 2.6.3",
    "jakarta/xml/bind/JAXBContext, 2.8.2, 2.8.3",
    "com/codahale/metrics/MetricRegistry, 1.1.3, 1.2.0",
    "com/codahale/metrics/graphite/Graphite, 1.1.3, 1.2.0",
    "com/codahale/metrics/jvm/ThreadDump, 2.1.1, 2.2.0",
    "com/codahale/metrics/jmx/JmxReporter, 2.6.2, 2.6.3"
  })
  void jarKeepsALibraryUntilItsStormHadIt(String type, String lastWithout, String firstWith)
      throws IOException {
    assertThat(librariesOf(lastWithout, type).cover(type)).isTrue();
    assertThat(librariesOf(firstWith, type).isEmpty()).isTrue();
  }

  @Test
  void addOnDoesNotHideTheLibraryThatItAddsTo() throws IOException {
    assertThat(librariesOf("0.9", "com/codahale/metrics/annotation/Timed").isEmpty()).isTrue();
  }

  @Test
  void libraryThatStormItselfUsesIsMovedAndTheOthersAreReplaced() throws IOException {
    OwnLibraries libraries = librariesOf("1.1", REGISTRY, "com/rabbitmq/client/Channel");
    Relocation relocation = libraries.relocation();

    assertThat(libraries.replacedJars()).containsExactly("amqp-client-");
    assertThat(relocation.ofPath(REGISTRY)).isEqualTo("own/" + REGISTRY);
    assertThat(relocation.inText("a: com.codahale.metrics.Timer, com/codahale/metrics/x.txt"))
        .isEqualTo("a: own.com.codahale.metrics.Timer, own/com/codahale/metrics/x.txt");
    String others = "shaded.com.codahale.metrics.Timer com.rabbitmq.client.Channel";
    assertThat(relocation.inText(others)).isEqualTo(others);
  }

  private OwnLibraries librariesOf(String version, String... classes) throws IOException {
    Path jar = dir.resolve(version + ".jar");
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar))) {
      for (String name : classes) {
        out.putNextEntry(new ZipEntry(name + ".class"));
      }
    }
    try (Jars jars = new Jars(List.of(jar))) {
      return OwnLibraries.in(jars, StormVersion.parse(version).orElseThrow());
    }
  }
}
