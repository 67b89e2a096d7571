package dev.gale.web.http;

import dev.gale.config.Origins;
import dev.gale.nimbus.ShownConf;
import dev.gale.plan.Submission;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.apache.storm.daemon.StormCommon;
import org.jspecify.annotations.Nullable;

/** Hides a topology's passwords and keys in free text, such as its errors and its log. */
public final class Secrets {
  /** Hides only what the text itself marks as a secret. */
  public static final Secrets UNKNOWN = new Secrets();

  /** A shorter value would turn up in words that have nothing to do with it. */
  private static final int MIN_LENGTH = 4;

  /** The longest first, since one may be part of another. */
  private final Set<String> values =
      new TreeSet<>(
          Comparator.comparingInt(String::length).reversed().thenComparing(String::compareTo));

  private Secrets() {}

  public static Secrets of(Submission submission) {
    Secrets secrets = new Secrets();
    secrets.collect(submission.conf());
    StormCommon.allComponents(submission.topology())
        .values()
        .forEach(component -> secrets.collect(StormCommon.componentConf(component)));
    return secrets;
  }

  public static @Nullable Object masked(@Nullable Object conf) {
    return ShownConf.masked("", conf);
  }

  public String hideIn(String text) {
    String hidden = text;
    for (String value : values) {
      hidden = hidden.replace(value, ShownConf.MASK);
    }
    return String.valueOf(masked(hidden));
  }

  private void collect(Map<String, Object> conf) {
    conf.forEach(
        (key, value) -> {
          if (!key.equals(Origins.KEY)) {
            collect(value, ShownConf.masked(key, value));
          }
        });
  }

  private void collect(@Nullable Object value, @Nullable Object shown) {
    if (value instanceof Map<?, ?> entries && shown instanceof Map<?, ?> shownEntries) {
      entries.forEach((key, entry) -> collect(entry, shownEntries.get(key)));
    } else if (value instanceof List<?> entries && shown instanceof List<?> shownEntries) {
      for (int i = 0; i < entries.size(); i++) {
        collect(entries.get(i), shownEntries.get(i));
      }
    } else if (!Objects.equals(value, shown)) {
      collectMaskedParts(String.valueOf(value), String.valueOf(shown));
    }
  }

  private void collectMaskedParts(String value, String shown) {
    String around = Pattern.quote(shown).replace(ShownConf.MASK, "\\E(.*?)\\Q");
    var parts = Pattern.compile(around, Pattern.DOTALL).matcher(value);
    for (int i = 1; parts.matches() && i <= parts.groupCount(); i++) {
      if (parts.group(i).length() >= MIN_LENGTH) {
        values.add(parts.group(i));
      }
    }
  }
}
