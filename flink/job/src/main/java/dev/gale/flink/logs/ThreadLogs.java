package dev.gale.flink.logs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.Deployment;
import dev.gale.bridge.logs.LogFile;
import dev.gale.bridge.logs.LogName;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** For workers that are threads of a TaskManager: picks their entries out of its log. */
final class ThreadLogs {
  /** An entry starts with its time, or is JSON. Other lines continue the entry above. */
  private static final Pattern ENTRY = Pattern.compile("\\[?\\d\\d[\\d:./-]{6}|\\{\"");

  private static final int KEPT_CHARS = 8 << 20;

  private final Pattern ownThread;

  ThreadLogs(Deployment deployment) {
    String components =
        deployment.vertices().stream()
            .map(vertex -> "|" + Pattern.quote(vertex.component()))
            .collect(joining());
    ownThread =
        Pattern.compile(
            "[\\[\"]%s-(worker-\\d+-|(__\\S+%s)\\[\\d)"
                .formatted(Pattern.quote(deployment.name()), components));
  }

  /** Reads and closes {@code shared}. It holds the part in memory, and so gives only its end. */
  LogFile ownPartOf(InputStream shared, String taskManager, LogName name) {
    StringBuilder own = new StringBuilder();
    try (BufferedReader lines = new BufferedReader(new InputStreamReader(shared, UTF_8))) {
      lines
          .lines()
          .forEach(
              filter(
                  line -> {
                    if (own.append(line).append('\n').length() > 2 * KEPT_CHARS) {
                      own.delete(0, own.indexOf("\n", KEPT_CHARS) + 1);
                    }
                  }));
    } catch (IOException | UncheckedIOException e) {
      throw new ClusterException("Cannot read the log of " + taskManager + ": " + e, e);
    }
    byte[] bytes = own.toString().getBytes(UTF_8);
    long now = System.currentTimeMillis();
    return new LogFile(
        taskManager, name, bytes.length, now, true, () -> new ByteArrayInputStream(bytes));
  }

  /** Takes the lines of one log, in order. */
  Consumer<String> filter(Consumer<String> ownLines) {
    return new Consumer<>() {
      private boolean isOwn;

      @Override
      public void accept(String line) {
        isOwn = ownThread.matcher(line).find() || (isOwn && !ENTRY.matcher(line).lookingAt());
        if (isOwn) {
          ownLines.accept(line);
        }
      }
    };
  }
}
