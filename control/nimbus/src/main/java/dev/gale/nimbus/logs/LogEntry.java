package dev.gale.nimbus.logs;

import dev.gale.bridge.logs.LogQuery;
import dev.gale.guard.SecretValues;
import dev.gale.secrets.Secrets;

/**
 * A line of a log, with the stack trace or other lines that belong to it.
 *
 * @param worker its port, behind its host if the topology has had several
 * @param head its time and level. Empty, as is {@code source}, for a line that has none.
 * @param source its thread and logger
 */
public record LogEntry(
    String worker, long millis, LogQuery.Level level, String head, String source, String message) {

  /** As it was written. */
  public String text() {
    return head + source + message;
  }

  public String textWithWorker() {
    return head + worker + " " + source + message;
  }

  LogEntry without(Secrets secrets) {
    String shown = secrets.hideIn(message.replace(SecretValues.BEFORE_MASKED_TRACE, ""));
    return new LogEntry(worker, millis, level, head, source, shown);
  }
}
