package dev.gale.e2e;

import static dev.gale.e2e.Gale.FIXTURES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedZooKeeperIT {
  @TempDir Path dir;

  private Gale run(String sandbox, String stream) throws IOException {
    return new Gale(
        Files.createDirectory(dir.resolve(sandbox)),
        Map.of("GALE_DIR", dir.resolve("shared").toString()),
        "local",
        FIXTURES,
        "com.acme.Batches",
        stream);
  }

  private static List<Integer> batchesOf(Gale gale) throws IOException {
    return gale.console()
        .lines()
        .filter(line -> line.matches("batch \\d+"))
        .map(line -> Integer.valueOf(line.substring("batch ".length())))
        .toList();
  }

  @Test
  void runsShareOneZooKeeperThatOutlivesEachOfThem() throws Exception {
    try (Gale first = run("first", "clicks")) {
      first.awaitConsole("batch 1\n", "batch 5\n");
      try (Gale second = run("second", "orders")) {
        second.awaitConsole("batch 1\n", "batch 2\n");

        first.stopWith("KILL");
        second.awaitConsole("batch " + (batchesOf(second).size() + 10) + "\n");

        int last = batchesOf(first).size();
        try (Gale third = run("third", "clicks")) {
          third.awaitConsole("batch " + (last + 2) + "\n");
          assertThat(batchesOf(third).get(0)).isBetween(last, last + 1);
        }
      }
    }
  }
}
