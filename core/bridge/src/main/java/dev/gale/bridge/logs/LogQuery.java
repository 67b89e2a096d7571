package dev.gale.bridge.logs;

import dev.gale.bridge.RefusedException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Which entries of a log are wanted. An entry is a line together with its stack trace.
 *
 * @param sinceMillis inclusive, as is {@code untilMillis}
 * @param level the least
 * @param search text that the entry holds, in either case
 */
public record LogQuery(long sinceMillis, long untilMillis, Level level, String search) {
  public static final LogQuery ALL = new LogQuery(0, Long.MAX_VALUE, Level.TRACE, "");

  private static final Pattern AGE =
      Pattern.compile("(?=.)(?:(\\d{1,5})d)?(\\d{1,7}h)?(\\d{1,7}m)?(\\d{1,9}s)?");

  private static final Pattern TIME =
      Pattern.compile(
          "(?=\\d)(\\d{4}-\\d\\d-\\d\\d)?[T ]?(\\d\\d:\\d\\d(?::\\d\\d(?:[.,]\\d+)?)?)? ?([A-Z+-]\\S*)?");

  /** Log4j's, from the least. */
  public enum Level {
    TRACE,
    DEBUG,
    INFO,
    WARN,
    ERROR,
    FATAL;

    public static Level named(String name) {
      try {
        return valueOf(name.toUpperCase(Locale.ROOT).replace("WARNING", "WARN"));
      } catch (IllegalArgumentException e) {
        throw new RefusedException(
            "'%s' is no level. Use trace, debug, info, warn, error or fatal.".formatted(name), e);
      }
    }
  }

  public LogQuery between(long since, long until) {
    return new LogQuery(since, until, level, search);
  }

  /** Reads an age, or a time. One that names no zone is in the zone of {@code now}. */
  public static long millisOf(String ageOrTime, ZonedDateTime now) {
    Matcher age = AGE.matcher(ageOrTime);
    Matcher time = TIME.matcher(ageOrTime);
    try {
      if (age.matches()) {
        String days = age.group(1) == null ? "0" : age.group(1);
        String rest = ageOrTime.substring(ageOrTime.indexOf('d') + 1);
        Duration ago = Duration.parse("P" + days + "D" + (rest.isEmpty() ? "" : "T" + rest));
        return now.toInstant().minus(ago).toEpochMilli();
      }
      if (time.matches()) {
        return timeOf(time, now).toInstant().toEpochMilli();
      }
    } catch (DateTimeException e) {
      throw new RefusedException("'%s' is no time: %s.".formatted(ageOrTime, e.getMessage()), e);
    }
    throw new RefusedException(
        "'%s' is neither an age, such as 90s, 15m, 2h or 1d, nor a time, such as 14:05 or 2026-03-01T14:05Z."
            .formatted(ageOrTime));
  }

  /** Without a date it is the last such time. */
  private static ZonedDateTime timeOf(Matcher parts, ZonedDateTime now) {
    ZoneId zone = parts.group(3) == null ? now.getZone() : ZoneId.of(parts.group(3));
    LocalTime time =
        parts.group(2) == null
            ? LocalTime.MIDNIGHT
            : LocalTime.parse(parts.group(2).replace(',', '.'));
    if (parts.group(1) != null) {
      return ZonedDateTime.of(LocalDate.parse(parts.group(1)), time, zone);
    }
    ZonedDateTime today = now.withZoneSameInstant(zone).with(time);
    return today.isAfter(now) ? today.minusDays(1) : today;
  }
}
