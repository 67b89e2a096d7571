package dev.gale.compare;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.Deadline;
import dev.gale.compare.replay.Exchange;
import dev.gale.guard.TerminalText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A process that ends by writing a file, and never outlives the wait for that. */
record Child(ProcessBuilder command, Path folder) {
  private static final Duration LIMIT = Duration.ofMinutes(30);
  private static final int LINES_SHOWN = 15;

  /** {@code failure} is said, with the end of its output, if it writes none. */
  <T> T await(Path file, Class<T> type, String failure) throws IOException {
    Process process = command.redirectErrorStream(true).redirectOutput(log().toFile()).start();
    Thread atExit = new Thread(() -> end(process));
    Runtime.getRuntime().addShutdownHook(atExit);
    try {
      process.getOutputStream().close();
      var unused =
          Deadline.after(LIMIT, "a run").await(() -> Files.exists(file) || !process.isAlive());
    } finally {
      end(process);
      Runtime.getRuntime().removeShutdownHook(atExit);
    }
    if (!Files.exists(file)) {
      throw failure(failure + ".");
    }
    return Exchange.read(file, type);
  }

  ClusterException failure(String what) throws IOException {
    List<String> lines =
        new String(Files.readAllBytes(log()), UTF_8)
            .lines()
            .filter(line -> !line.isBlank() && !line.matches("\\s+(at |\\.\\.\\. ).*"))
            .toList();
    return new ClusterException(
        TerminalText.of(
            lines.stream()
                .skip(Math.max(0, lines.size() - LINES_SHOWN))
                .collect(joining("\n    ", what + " Its output ends:\n    ", ""))),
        null);
  }

  private Path log() {
    return folder.resolve("output");
  }

  private static void end(Process process) {
    List<ProcessHandle> family = process.descendants().toList();
    process.destroyForcibly().onExit().join();
    family.forEach(ProcessHandle::destroyForcibly);
  }
}
