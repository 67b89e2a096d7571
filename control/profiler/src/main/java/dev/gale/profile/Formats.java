package dev.gale.profile;

import java.util.Locale;

/** Formats the figures in findings. */
public final class Formats {
  /** A smaller gain is lost in the error of the estimate. */
  public static final double LEAST_SPEEDUP = 1.15;

  private static final double BYTES_PER_MEBIBYTE = 1 << 20;

  private Formats() {}

  public static String percent(double share) {
    return Math.round(100 * Math.min(1, share)) + "%";
  }

  public static String number(double value) {
    boolean isWhole = value >= 10 || Math.round(value * 10) % 10 == 0;
    return String.format(Locale.ROOT, isWhole ? "%,.0f" : "%.1f", value);
  }

  static String count(double value, String thing) {
    return number(value) + " " + thing + (value == 1 ? "" : "s");
  }

  static String duration(double seconds) {
    if (seconds >= 1) {
      return number(seconds) + " s";
    }
    return seconds >= 1e-3 ? number(seconds * 1e3) + " ms" : number(seconds * 1e6) + " us";
  }

  static String mebibytes(double bytes) {
    return number(bytes / BYTES_PER_MEBIBYTE) + " MiB";
  }

  static String gain(double speedup) {
    return speedup < LEAST_SPEEDUP
        ? "Little throughput by itself, as something else is near its limit too."
        : "About " + number(speedup) + " times the throughput.";
  }
}
