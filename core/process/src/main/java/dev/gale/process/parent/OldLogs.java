package dev.gale.process.parent;

import dev.gale.bridge.logs.LogName;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Deletes the logs and artifacts of workers that have ended, as Storm's logviewer does.
 *
 * @param keptBytes for all ended workers together. The oldest go first.
 */
record OldLogs(Path folder, Duration keptFor, long keptBytes) {
  /** For a file that is about to be written, and a clock that was set. */
  private static final Duration SLACK = Duration.ofMinutes(10);

  /** What one ended worker has left, with each folder after its content. */
  private record Remains(List<File> files, long bytes, long modifiedMillis) {}

  /** With Storm's defaults. */
  OldLogs(Path folder) {
    this(folder, Duration.ofDays(7), 4L << 30);
  }

  void delete(Instant now) {
    List<File> logs = filesIn(folder.toFile());
    List<Remains> ended = new ArrayList<>();
    for (File topology : filesIn(folder.resolve(WorkerLog.ARTIFACTS).toFile())) {
      filesIn(topology).stream()
          .filter(worker -> hasEnded(worker, now))
          .forEach(worker -> ended.add(remainsOf(worker, logs)));
    }
    ended.sort(Comparator.comparingLong(Remains::modifiedMillis).reversed());
    long bytes = 0;
    for (Remains remains : ended) {
      bytes += remains.bytes();
      if (bytes > keptBytes || remains.modifiedMillis() < now.minus(keptFor).toEpochMilli()) {
        remains.files().forEach(File::delete);
      }
    }
  }

  /** A worker that could not start has no process id, and another process may have taken its. */
  private static boolean hasEnded(File worker, Instant now) {
    File pidFile = new File(worker, WorkerLog.PID_FILE);
    try {
      Instant written = Instant.ofEpochMilli(pidFile.lastModified()).plus(SLACK);
      return ProcessHandle.of(Long.parseLong(Files.readString(pidFile.toPath()).strip()))
          .filter(process -> process.info().startInstant().filter(written::isBefore).isEmpty())
          .isEmpty();
    } catch (IOException | NumberFormatException none) {
      long changed = Math.max(worker.lastModified(), pidFile.lastModified());
      return Instant.ofEpochMilli(changed).plus(SLACK).isBefore(now);
    }
  }

  private static Remains remainsOf(File worker, List<File> logs) {
    String prefix = LogName.stemOf(worker.getParentFile().getName(), worker.getName()) + ".";
    List<File> files = new ArrayList<>();
    logs.stream().filter(log -> log.getName().startsWith(prefix)).forEach(files::add);
    try (Stream<Path> artifacts = Files.walk(worker.toPath())) {
      artifacts.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(files::add);
    } catch (IOException | UncheckedIOException deletedMeanwhile) {
      // Another worker that starts does the same.
    }
    long bytes =
        files.stream()
            .filter(file -> !Files.isSymbolicLink(file.toPath()))
            .mapToLong(File::length)
            .sum();
    long modified = files.stream().mapToLong(File::lastModified).max().orElse(0);
    files.add(worker.getParentFile()); // It goes only once it is empty.
    return new Remains(files, bytes, modified);
  }

  private static List<File> filesIn(File folder) {
    File[] files = folder.listFiles();
    return files == null ? List.of() : List.of(files);
  }
}
