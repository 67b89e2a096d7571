package dev.gale.bridge.logs;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Where workers have written their logs, those that have ended too. Thread-safe. */
public interface LogSource {
  LogSource NONE = (isWanted, warnings) -> List.of();

  /** {@code warnings} is told of each place that cannot be looked at. */
  List<LogFile> list(Predicate<LogName> isWanted, Consumer<String> warnings);

  default LogSource and(LogSource other) {
    return (isWanted, warnings) ->
        Stream.concat(list(isWanted, warnings).stream(), other.list(isWanted, warnings).stream())
            .toList();
  }
}
