package dev.gale.cli.cluster;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.core.JsonProcessingException;

/**
 * The files in which Flink notes that a job has ended, until it has cleaned up. A full disk or a
 * power cut leaves one cut short, and no JobManager starts while that is there.
 */
final class JobResults {
  private JobResults() {}

  /** Only while no JobManager runs. Returns the deleted files, whose jobs may come back. */
  static List<Path> deleteDamaged(Path recovery) throws IOException {
    List<Path> deleted = new ArrayList<>();
    for (String store : List.of("job-result-store", "application-result-store")) {
      if (Files.isDirectory(recovery.resolve(store))) {
        try (Stream<Path> files = Files.walk(recovery.resolve(store))) {
          for (Path file : files.filter(path -> path.toString().endsWith(".json")).toList()) {
            if (!isWhole(Files.readAllBytes(file))) {
              Files.delete(file);
              deleted.add(file);
            }
          }
        }
      }
    }
    return deleted;
  }

  private static boolean isWhole(byte[] json) {
    try {
      return ClusterPlan.JSON.readTree(new String(json, StandardCharsets.UTF_8)).isObject();
    } catch (JsonProcessingException damaged) {
      return false;
    }
  }
}
