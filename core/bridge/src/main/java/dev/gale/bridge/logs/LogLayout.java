package dev.gale.bridge.logs;

import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** How an entry of a log is written. Its time has its offset from UTC, as machines may differ. */
public final class LogLayout {
  private static final String TIME = "yyyy-MM-dd HH:mm:ss,SSSxxx";

  /** For Log4j. */
  public static final String PATTERN = "%d{" + TIME + "} %-5p [%t] %c: %m%n";

  private LogLayout() {}

  /** An entry of this thread, for a writer that has no Log4j of its own. */
  public static String error(ZonedDateTime time, Class<?> logger, String message) {
    return "%s ERROR [%s] %s: %s\n"
        .formatted(
            DateTimeFormatter.ofPattern(TIME, Locale.ROOT).format(time),
            Thread.currentThread().getName(),
            logger.getName(),
            message);
  }
}
