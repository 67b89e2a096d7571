package dev.gale.simulator.kafkaspout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.runtime.kafkaspout.SpoutPatch;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The patched KafkaSpout of each release must do all that its original does, in that order. */
class SpoutPatchTest {
  private static final int SEEDS = Integer.getInteger("spout.seeds", 60);
  private static final Path RELEASES = Path.of("target/releases");

  @ParameterizedTest
  @ValueSource(strings = {"2.5.0", "2.6.0", "2.6.2", "2.6.4", "2.7.1", "2.8.0", "2.8.1", "2.8.3"})
  void everySeedGivesTheSameCalls(String release) throws Exception {
    try (URLClassLoader original = loaderOf(jarOf(release));
        URLClassLoader patched = loaderOf(jarOf(release))) {
      assertThat(patch(patched)).isTrue();
      Set<String> kinds = new HashSet<>();
      for (int seed = 0; seed < SEEDS; seed++) {
        List<String> expected = run(original, seed);
        List<String> actual = run(patched, seed);
        int first = Arrays.mismatch(expected.toArray(), actual.toArray());
        if (first >= 0) {
          assertThat(around(first, actual)).as("seed " + seed).isEqualTo(around(first, expected));
        }
        expected.forEach(line -> kinds.add(line.split(" ", 2)[0]));
      }
      assertThat(kinds)
          .contains("emit", "onAck", "onRetry", "onMaxRetryReached", "commitSync", "seek", "pause")
          .contains("onPartitionsReassigned", "crash");
    }
  }

  @Test
  void aChangedCopyIsLeftAlone(@TempDir Path folder) throws Exception {
    Path copy = Files.copy(jarOf("2.8.3"), folder.resolve("changed.jar"));
    String manager = "org/apache/storm/kafka/spout/internal/OffsetManager.class";
    try (var changed = FileSystems.newFileSystem(copy);
        var other = FileSystems.newFileSystem(jarOf("2.5.0"))) {
      Files.write(changed.getPath(manager), Files.readAllBytes(other.getPath(manager)));
    }
    try (URLClassLoader loader = loaderOf(copy)) {
      assertThat(patch(loader)).isFalse();
    }
  }

  private static List<String> around(int index, List<String> lines) {
    return lines.subList(Math.max(0, index - 10), Math.min(lines.size(), index + 1));
  }

  private static Path jarOf(String release) {
    return RELEASES.resolve("storm-kafka-client-" + release + ".jar");
  }

  private static URLClassLoader loaderOf(Path spoutJar) throws IOException {
    Stream<Path> libraries =
        Stream.of("kafka-clients-3.9.1.jar", "commons-lang-2.6.jar", "commons-lang3-3.18.0.jar")
            .map(RELEASES::resolve);
    Stream<Path> own =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
            .map(Path::of);
    List<URL> urls = new ArrayList<>();
    for (Path entry : Stream.of(Stream.of(spoutJar), libraries, own).flatMap(it -> it).toList()) {
      urls.add(entry.toUri().toURL());
    }
    return new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
  }

  private static boolean patch(ClassLoader loader) throws ReflectiveOperationException {
    return (Boolean) loader.loadClass(SpoutPatch.class.getName()).getMethod("apply").invoke(null);
  }

  @SuppressWarnings("unchecked") // As it is declared.
  private static List<String> run(ClassLoader loader, int seed)
      throws ReflectiveOperationException {
    return (List<String>)
        loader.loadClass(SpoutRun.class.getName()).getMethod("of", int.class).invoke(null, seed);
  }
}
