package dev.gale.process.parent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClassArchiveTest {
  private static final String LISTS = "-XX:DumpLoadedClassList=";

  @TempDir private Path cache;
  @TempDir private Path own;

  @BeforeEach
  void theFirstWorkersStartAtOnceAndListTheirClasses() throws IOException {
    for (int i = 0; i < ClassArchive.WORKERS_AHEAD; i++) {
      assertThat(archive().flags(() -> fail("It waits")).get(0)).startsWith(LISTS);
    }
  }

  @Test
  void aFurtherWorkerWaitsForTheArchive() throws IOException {
    Path built = folder().resolve("classes.jsa");

    List<String> flags = archive().flags(() -> built.toFile().mkdir());

    assertThat(flags).contains("-XX:SharedArchiveFile=" + built);
  }

  @Test
  void noWorkerWaitsForAnArchiveThatIsOverdue() throws IOException {
    Files.setLastModifiedTime(folder().resolve("ahead-1"), FileTime.fromMillis(0));

    assertThat(archive().flags(() -> fail("It waits")).get(0)).startsWith(LISTS);
  }

  private ClassArchive archive() throws IOException {
    return new ClassArchive(Path.of("java"), List.of("storm.jar"), own, new FileCache(cache));
  }

  private Path folder() throws IOException {
    try (Stream<Path> folders = Files.list(cache)) {
      return folders.findFirst().orElseThrow();
    }
  }
}
