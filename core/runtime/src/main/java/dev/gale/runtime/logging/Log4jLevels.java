package dev.gale.runtime.logging;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.LoggerContext;
import org.apache.logging.log4j.core.config.Configuration;
import org.apache.logging.log4j.core.config.LoggerConfig;

/**
 * Changes Log4j's levels on behalf of workers that share them. The latest request for a logger
 * holds, and when the last is withdrawn the logger is as it was. The requests are kept in Log4j's
 * context, as workers have no class of Gale's in common.
 */
final class Log4jLevels {
  private static final String KEY_PREFIX = "dev.gale.levels:";
  private static final String ORIGINAL = "original";

  private Log4jLevels() {}

  static void set(Object owner, String logger, String level) {
    LoggerContext context = LoggerContext.getContext(false);
    synchronized (context) {
      Map<Object, Optional<Level>> requests = requestsFor(context, logger);
      requests.remove(owner);
      requests.put(owner, Optional.of(Level.valueOf(level)));
      applyLatest(context, logger, requests);
    }
  }

  static void withdraw(Object owner, String logger) {
    LoggerContext context = LoggerContext.getContext(false);
    synchronized (context) {
      Map<Object, Optional<Level>> requests = requestsFor(context, logger);
      requests.remove(owner);
      applyLatest(context, logger, requests);
      if (requests.size() == 1) {
        context.removeObject(KEY_PREFIX + logger);
      }
    }
  }

  /** Oldest first. The first is what Log4j's config says, which is nothing if it inherits. */
  @SuppressWarnings("unchecked") // Only this method puts anything under the key.
  private static Map<Object, Optional<Level>> requestsFor(LoggerContext context, String logger) {
    if (context.getObject(KEY_PREFIX + logger) == null) {
      Map<Object, Optional<Level>> requests = new LinkedHashMap<>();
      requests.put(ORIGINAL, ownConfig(context, logger).map(LoggerConfig::getLevel));
      context.putObject(KEY_PREFIX + logger, requests);
    }
    return (Map<Object, Optional<Level>>) context.getObject(KEY_PREFIX + logger);
  }

  private static void applyLatest(
      LoggerContext context, String logger, Map<Object, Optional<Level>> requests) {
    Optional<Level> latest = requests.values().stream().reduce(Optional.empty(), (a, b) -> b);
    Configuration config = context.getConfiguration();
    Optional<LoggerConfig> own = ownConfig(context, logger);
    if (latest.isEmpty()) {
      config.removeLogger(logger);
    } else if (own.isPresent()) {
      own.get().setLevel(latest.get());
    } else {
      config.addLogger(logger, new LoggerConfig(logger, latest.get(), true));
    }
    context.updateLoggers();
  }

  private static Optional<LoggerConfig> ownConfig(LoggerContext context, String logger) {
    return Optional.of(context.getConfiguration().getLoggerConfig(logger))
        .filter(nearest -> nearest.getName().equals(logger));
  }
}
