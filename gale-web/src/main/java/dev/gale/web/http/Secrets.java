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
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.TopologySummary;
import org.jspecify.annotations.Nullable;

/** Hides passwords and keys in config, and in free text such as a topology's errors and log. */
public final class Secrets {
  /** Hides only what the text itself marks as a secret. */
  public static final Secrets UNKNOWN = new Secrets();

  /** A shorter value would turn up in words that have nothing to do with it. */
  private static final int MIN_LENGTH = 4;

  /** Keys that {@link ShownConf} lets through. All that a map or list under one holds is secret. */
  private static final Pattern SECRET_KEY =
      Pattern.compile(
          "(?i)(.*[._-])?(pass|pwd|authorization|passwords|secrets|tokens|(api|access)[._-]?keys)");

  private static final String NAME =
      "(?:password|passwd|passphrase|pwd|secret|token|(?:api|access|account|private|secret)[._-]?key)";

  /** In JSON, after an equals sign, and in a URL. The only group that matches is the secret. */
  private static final Pattern MARKED =
      Pattern.compile(
          "(?i)"
              + NAME
              + "(?:[\"']\\s*:|\\s*=)\\s*(?:\"((?:[^\"\\\\]++|\\\\.)++)\"|'([^']+)')|"
              + NAME
              + "=([^\\s,;&\"']+)|://[^/:@\\s]*:([^/\\s]+)@");

  /** The longest first, since one may be part of another. */
  private final Set<String> values =
      new TreeSet<>(
          Comparator.comparingInt(String::length).reversed().thenComparing(String::compareTo));

  private Secrets() {}

  public static Secrets of(Map<String, Object> conf) {
    Secrets secrets = new Secrets();
    secrets.collect(conf);
    return secrets;
  }

  public static Secrets of(Submission submission) {
    Secrets secrets = of(submission.conf());
    StormCommon.allComponents(submission.topology())
        .values()
        .forEach(component -> secrets.collect(StormCommon.componentConf(component)));
    return secrets;
  }

  public static @Nullable Object masked(@Nullable Object conf) {
    return masked("", conf);
  }

  public static @Nullable Object masked(String key, @Nullable Object value) {
    return ShownConf.masked(key, withoutMarked(value, SECRET_KEY.matcher(key).matches()));
  }

  private static @Nullable Object withoutMarked(@Nullable Object value, boolean isSecret) {
    if (value instanceof Map<?, ?> entries) {
      Fields shown = new Fields();
      entries.forEach(
          (name, entry) -> {
            String key = String.valueOf(name);
            shown.put(key, withoutMarked(entry, isSecret || SECRET_KEY.matcher(key).matches()));
          });
      return shown;
    }
    if (value instanceof List<?> entries) {
      return entries.stream().map(entry -> withoutMarked(entry, isSecret)).toList();
    }
    if (!(value instanceof String text)) {
      return value;
    }
    return isSecret ? ShownConf.MASK : MARKED.matcher(text).replaceAll(Secrets::blanked);
  }

  private static String blanked(MatchResult marked) {
    int secret = secretGroup(marked);
    return Matcher.quoteReplacement(
        marked.group().substring(0, marked.start(secret) - marked.start())
            + ShownConf.MASK
            + marked.group().substring(marked.end(secret) - marked.start()));
  }

  private static int secretGroup(MatchResult marked) {
    int group = 1;
    while (marked.group(group) == null) {
      group++;
    }
    return group;
  }

  public String hideIn(String text) {
    String hidden = text;
    for (String value : values) {
      hidden = hidden.replace(value, ShownConf.MASK);
    }
    return String.valueOf(masked(hidden));
  }

  /** The notice may quote the crash that undid a rebalance or an upgrade. */
  public @Nullable String hideInNotice(TopologySummary topology) {
    return topology.is_set_sched_status() ? hideIn(topology.get_sched_status()) : null;
  }

  private void collect(Map<String, Object> conf) {
    conf.forEach(
        (key, value) -> {
          if (!key.equals(Origins.KEY)) {
            collect(value, masked(key, value));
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
      // The password in a JAAS line or a URL may turn up by itself.
      MARKED.matcher(String.valueOf(value)).results().forEach(m -> add(m.group(secretGroup(m))));
    }
  }

  private void collectMaskedParts(String value, String shown) {
    String around = Pattern.quote(shown).replace(ShownConf.MASK, "\\E(.*?)\\Q");
    var parts = Pattern.compile(around, Pattern.DOTALL).matcher(value);
    for (int i = 1; parts.matches() && i <= parts.groupCount(); i++) {
      add(parts.group(i));
    }
  }

  /** Line by line, which is how a log is read. */
  private void add(String secret) {
    secret.lines().map(String::strip).filter(s -> s.length() >= MIN_LENGTH).forEach(values::add);
  }
}
