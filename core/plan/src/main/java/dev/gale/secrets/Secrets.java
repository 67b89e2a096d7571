package dev.gale.secrets;

import static dev.gale.guard.SecretText.MASK;

import dev.gale.config.Origins;
import dev.gale.guard.SecretNames;
import dev.gale.guard.SecretText;
import dev.gale.plan.Submission;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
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

  private static final Pattern SECRET_KEY = Pattern.compile("(?i)" + SecretNames.KEY_OF_TEXT);
  private static final Pattern NUMBER_KEY = Pattern.compile("(?i)" + SecretNames.KEY_OF_NUMBER);
  private static final Pattern ALL_SECRET_KEY =
      Pattern.compile("(?i)" + SecretNames.KEY_OF_EVERYTHING);

  /** As in a JVM option. */
  private static final Pattern SECRET_WITHIN =
      Pattern.compile("(?i)(" + SecretNames.IN_CONFIG + "[\\w.-]*=)\\S+");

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

  /** The value, with whatever looks like a secret hidden. */
  public static @Nullable Object masked(String key, @Nullable Object value) {
    return masked(key, value, /* isInSecret= */ false);
  }

  private static @Nullable Object masked(String key, @Nullable Object value, boolean isInSecret) {
    boolean isSecret = isInSecret || ALL_SECRET_KEY.matcher(key).matches();
    if (value instanceof Map<?, ?> entries) {
      Map<Object, @Nullable Object> shown = new LinkedHashMap<>();
      entries.forEach(
          (name, entry) -> shown.put(name, masked(String.valueOf(name), entry, isSecret)));
      return shown;
    }
    if (value instanceof List<?> entries) {
      return entries.stream().map(entry -> masked("", entry, isSecret)).toList();
    }
    if (value instanceof String text) {
      return isSecret || SECRET_KEY.matcher(key).find()
          ? MASK
          : SECRET_WITHIN.matcher(SecretText.masked(text)).replaceAll("$1" + MASK);
    }
    return value instanceof Number && NUMBER_KEY.matcher(key).matches() ? MASK : value;
  }

  /** These and some more, which no key marks. */
  Secrets and(Collection<String> more) {
    Secrets both = new Secrets();
    both.values.addAll(values);
    more.forEach(both::add);
    return both;
  }

  public String hideIn(String text) {
    String hidden = text;
    for (String value : values) {
      hidden = hidden.replace(value, MASK);
    }
    return SecretText.masked(hidden);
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
      SecretText.secretsIn(String.valueOf(value)).forEach(this::add);
    }
  }

  private void collectMaskedParts(String value, String shown) {
    String around = Pattern.quote(shown).replace(MASK, "\\E(.*?)\\Q");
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
