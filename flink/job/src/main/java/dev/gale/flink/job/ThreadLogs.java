package dev.gale.flink.job;

import static java.util.stream.Collectors.joining;

import dev.gale.bridge.Deployment;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** For workers that are threads, as in an embedded run: picks their entries out of a shared log. */
final class ThreadLogs {
  /** An entry starts with its time, or is JSON. Other lines continue the entry above. */
  private static final Pattern ENTRY = Pattern.compile("\\[?\\d\\d[\\d:./-]{6}|\\{\"");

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
