package dev.gale.flink.rest;

import java.util.List;
import org.apache.flink.util.ExceptionUtils;

/** Finds the one line that says what went wrong. Flink's REST API sends whole stack traces. */
public final class Causes {
  private static final String CAUSED_BY = "Caused by: ";

  private Causes() {}

  public static String rootOf(Throwable error) {
    Throwable root = ExceptionUtils.findThrowable(error, t -> t.getCause() == null).orElse(error);
    String message = root.getMessage();
    return message == null || root instanceof LinkageError ? root.toString() : rootOf(message);
  }

  public static String rootOf(String trace) {
    List<String> lines = trace.lines().toList();
    return lines.stream()
        .filter(line -> line.startsWith(CAUSED_BY))
        .map(line -> line.substring(CAUSED_BY.length()))
        .reduce((outer, inner) -> inner)
        .or(() -> lines.stream().filter(line -> !line.endsWith("on server side:")).findFirst())
        .orElse(trace);
  }
}
