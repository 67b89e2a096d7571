package dev.gale.cli.launcher;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.RefusedException;
import dev.gale.guard.SecretText;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Tells the user why their main failed. */
public record MainFailure(UserProgram program, StormSide storm) {
  private static final int MAX_CAUSES = 20;

  void threw(Throwable error) {
    Optional<FluxRun> flux = FluxRun.of(program, storm.loader());
    Optional<String> explanation =
        Stream.iterate(error, cause -> cause != null, Throwable::getCause)
            .limit(MAX_CAUSES)
            .flatMap(cause -> explain(cause, flux).stream())
            .findFirst()
            .or(() -> flux.map(run -> new FluxFailure(run, error).explain()));
    Logging.console()
        .error("{}", explanation.orElse(program.mainClass() + " failed: " + error), error);
    if (explanation.isEmpty()) {
      // The user's own bug, for which they need the trace.
      System.err.print(SecretText.masked(ExceptionUtils.getStackTrace(error)));
    }
  }

  void exited(int status) {
    String explanation =
        FluxRun.of(program, storm.loader())
            .flatMap(FluxRun::missingResource)
            .orElse("%s exited with status %d.".formatted(program.mainClass(), status));
    Logging.console().error("{}", explanation);
  }

  private Optional<String> explain(Throwable error, Optional<FluxRun> flux) {
    if (error instanceof ClusterException || error instanceof RefusedException) {
      return Optional.ofNullable(error.getMessage()).map(storm.client()::withSources);
    }
    return LinkageAdvice.about(error)
        .or(
            () ->
                storm
                    .client()
                    .explain(error)
                    .map(refusal -> flux.map(run -> run.addSourceTo(refusal)).orElse(refusal)));
  }
}
