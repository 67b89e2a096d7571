package dev.gale.runtime.logging;

import dev.gale.control.LoggerSetting;
import java.util.HashMap;
import java.util.Map;
import org.slf4j.LoggerFactory;

/**
 * The levels that an operator gave one worker's loggers, for as long as each holds. Thread-safe.
 */
public final class LogLevels implements AutoCloseable {
  private final Map<String, String> applied = new HashMap<>();
  private boolean isClosed;

  /** Call it again when a setting has run out. */
  public synchronized void update(Map<String, LoggerSetting> settings, long nowMillis) {
    Map<String, String> wanted = new HashMap<>();
    settings.forEach(
        (logger, setting) -> {
          if (!isClosed && setting.expiresAtMillis() > nowMillis) {
            wanted.put(logger.equalsIgnoreCase("ROOT") ? "" : logger, setting.level());
          }
        });
    if (wanted.equals(applied)) {
      return;
    }
    try {
      applied.keySet().stream()
          .filter(logger -> !wanted.containsKey(logger))
          .forEach(logger -> Log4jLevels.withdraw(this, logger));
      wanted.forEach((logger, level) -> Log4jLevels.set(this, logger, level));
    } catch (LinkageError | ClassCastException e) {
      LoggerFactory.getLogger(LogLevels.class)
          .warn("Log levels cannot be changed, as this JVM does not log with Log4j 2", e);
    }
    applied.clear();
    applied.putAll(wanted);
  }

  /** Other topologies may go on in this JVM, so every level goes back. */
  @Override
  public synchronized void close() {
    isClosed = true;
    update(Map.of(), 0);
  }
}
