package dev.gale.nimbus.views;

import dev.gale.bridge.RefusedException;
import dev.gale.control.LoggerSetting;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.storm.generated.LogConfig;
import org.apache.storm.generated.LogLevel;
import org.apache.storm.generated.LogLevelAction;

/** Translates between Storm's log config and the levels in the control state. */
public final class LogConfigs {
  private static final List<String> LEVELS =
      List.of("ALL", "TRACE", "DEBUG", "INFO", "WARN", "ERROR", "FATAL", "OFF");

  private LogConfigs() {}

  public static Map<String, LoggerSetting> apply(
      LogConfig changes, Map<String, LoggerSetting> before, long nowMillis) {
    Map<String, LoggerSetting> after = inForce(before, nowMillis);
    if (!changes.is_set_named_logger_level()) {
      return after;
    }
    changes
        .get_named_logger_level()
        .forEach(
            (logger, change) -> {
              if (logger.isBlank()) {
                throw new RefusedException("A logger needs a name. The root logger's is ROOT.");
              }
              if (change.get_action() == LogLevelAction.REMOVE) {
                after.remove(logger);
              } else if (change.get_action() == LogLevelAction.UPDATE) {
                int timeout = Math.max(0, change.get_reset_log_level_timeout_secs());
                after.put(logger, new LoggerSetting(levelOf(change), nowMillis, timeout));
              }
            });
    return after;
  }

  public static LogConfig describe(Map<String, LoggerSetting> settings, long nowMillis) {
    LogConfig config = new LogConfig();
    config.set_named_logger_level(new HashMap<>());
    inForce(settings, nowMillis)
        .forEach(
            (logger, setting) -> {
              LogLevel level = new LogLevel(LogLevelAction.UPDATE);
              level.set_target_log_level(setting.level());
              level.set_reset_log_level_timeout_secs(setting.timeoutSecs());
              if (setting.timeoutSecs() > 0) {
                level.set_reset_log_level_timeout_epoch(setting.expiresAtMillis());
              }
              config.put_to_named_logger_level(logger, level);
            });
    return config;
  }

  private static Map<String, LoggerSetting> inForce(
      Map<String, LoggerSetting> all, long nowMillis) {
    Map<String, LoggerSetting> inForce = new HashMap<>(all);
    inForce.values().removeIf(setting -> setting.expiresAtMillis() <= nowMillis);
    return inForce;
  }

  private static String levelOf(LogLevel change) {
    String level = String.valueOf(change.get_target_log_level()).toUpperCase(Locale.ROOT);
    if (!LEVELS.contains(level)) {
      throw new RefusedException(
          "%s is not a log level. Use one of %s."
              .formatted(change.get_target_log_level(), String.join(", ", LEVELS)));
    }
    return level;
  }
}
