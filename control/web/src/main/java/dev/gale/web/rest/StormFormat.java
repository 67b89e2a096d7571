package dev.gale.web.rest;

import dev.gale.web.http.Fields;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.storm.utils.Utils;

/** How Storm's REST API writes times and figures. */
final class StormFormat {
  static final String ALL_TIME = ":all-time";

  private StormFormat() {}

  /** As in "1d 0h 5m 3s". No time at all is the empty text. */
  static String duration(int seconds) {
    int[] lengths = {86_400, 3_600, 60, 1};
    List<String> parts = new ArrayList<>();
    int left = seconds;
    for (int unit = 0; unit < lengths.length; unit++) {
      if (seconds >= lengths[unit]) {
        parts.add(left / lengths[unit] + "dhms".substring(unit, unit + 1));
        left %= lengths[unit];
      }
    }
    return String.join(" ", parts);
  }

  static String window(String window) {
    return window.equals(ALL_TIME) ? "All time" : duration(Integer.parseInt(window));
  }

  static String decimal(double value) {
    return String.format(Locale.ROOT, "%.3f", value);
  }

  static Fields uptime(int seconds) {
    return new Fields().with("uptime", duration(seconds)).with("uptimeSeconds", seconds);
  }

  static Fields id(String id) {
    return new Fields().with("id", id).with("encodedId", Utils.urlEncodeUtf8(id));
  }
}
