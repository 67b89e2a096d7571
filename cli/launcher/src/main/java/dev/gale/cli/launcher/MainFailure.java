package dev.gale.cli.launcher;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.RefusedException;
import dev.gale.bridge.client.StormClient;
import dev.gale.guard.SecretText;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Tells the user why their main failed. */
public record MainFailure(String mainClass, StormClient storm) {
  private static final int MAX_CAUSES = 20;

  void threw(Throwable error) {
    Optional<String> explanation =
        Stream.iterate(error, cause -> cause != null, Throwable::getCause)
            .limit(MAX_CAUSES)
            .flatMap(cause -> explain(cause).stream())
            .findFirst();
    Logging.console().error("{}", explanation.orElse(mainClass + " failed: " + error), error);
    if (explanation.isEmpty()) {
      // The user's own bug, for which they need the trace.
      System.err.print(SecretText.masked(ExceptionUtils.getStackTrace(error)));
    }
  }

  void exited(int status) {
    Logging.console().error("{} exited with status {}.", mainClass, status);
  }

  private Optional<String> explain(Throwable error) {
    if (error instanceof ClusterException || error instanceof RefusedException) {
      return Optional.ofNullable(error.getMessage());
    }
    return LinkageAdvice.about(error).or(() -> storm.explain(error));
  }
}
