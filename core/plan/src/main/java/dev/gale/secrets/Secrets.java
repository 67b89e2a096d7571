package dev.gale.secrets;

import static dev.gale.guard.SecretText.MASK;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gale.config.ComponentSettings;
import dev.gale.config.Origins;
import dev.gale.guard.SecretNames;
import dev.gale.guard.SecretText;
import dev.gale.guard.SecretValues;
import dev.gale.plan.Submission;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.TopologySummary;
import org.jspecify.annotations.Nullable;

/** Hides passwords and keys in config, and in free text such as a topology's errors and log. */
public final class Secrets {
  /** Hides only what the text itself marks as a secret. */
  public static final Secrets UNKNOWN = new Secrets(List.of());

  /** A switch, a class, or nothing at all, whatever the setting is called. */
  private static final Pattern NEVER_SECRET =
      Pattern.compile(
          "(?i:|true|false|none|null)|([a-z][a-z0-9]*+\\.){2,20}+[A-Z][a-z][A-Za-z0-9$]*");

  /** As a field, a column or a path is named. A generated key has digits, or is longer. */
  private static final Pattern PLAIN_NAME = Pattern.compile("[\\p{L}_.:/,{}$ -]{1,24}");

  private static final Pattern PERCENT_ENCODED = Pattern.compile("([^%]|%\\p{XDigit}{2})*+");

  private final SecretValues values;

  private Secrets(List<String> found) {
    List<String> forms = new ArrayList<>();
    found.forEach(secret -> addForms(secret, forms));
    values = SecretValues.NONE.and(forms);
  }

  public static Secrets of(Map<String, Object> conf) {
    List<String> found = new ArrayList<>();
    collect(conf, found);
    return new Secrets(found);
  }

  public static Secrets of(Submission submission) {
    List<String> found = new ArrayList<>();
    collect(submission.conf(), found);
    StormCommon.allComponents(submission.topology())
        .values()
        .forEach(component -> collect(StormCommon.componentConf(component), found));
    return new Secrets(found);
  }

  private static void collect(Map<String, Object> conf, List<String> found) {
    conf.forEach((key, value) -> masked(key, value, found::add));
  }

  /** A password in a URL or in braces may turn up without them, and the other way round. */
  private static void addForms(String secret, List<String> forms) {
    forms.add(secret);
    if (secret.matches("\\{[^\"]*}|\".*\"")) {
      forms.add(secret.substring(1, secret.length() - 1).replace("}}", "}"));
    }
    if (secret.matches("\\S+")) {
      forms.add(URLEncoder.encode(secret, UTF_8));
      if (PERCENT_ENCODED.matcher(secret).matches()) {
        forms.add(URLDecoder.decode(secret.replace("+", "%2B"), UTF_8));
      }
    }
  }

  public static @Nullable Object masked(@Nullable Object conf) {
    return masked("", conf);
  }

  /** The value, with whatever looks like a secret hidden. */
  public static @Nullable Object masked(String key, @Nullable Object value) {
    return masked(key, value, secret -> {});
  }

  /** An entry of a map is judged by its whole path, as if that were one key. */
  private static @Nullable Object masked(
      String key, @Nullable Object value, Consumer<String> found) {
    if (key.equals(Origins.KEY) || key.equals(ComponentSettings.KEY)) {
      return value; // Their entries are named after other settings and components.
    }
    if (value instanceof Map<?, ?> entries) {
      Map<Object, @Nullable Object> shown = new LinkedHashMap<>();
      String path = key.isEmpty() ? "" : key + ".";
      entries.forEach((name, entry) -> shown.put(name, masked(path + name, entry, found)));
      return shown;
    }
    if (value instanceof List<?> entries) {
      return entries.stream().map(entry -> masked(key, entry, found)).toList();
    }
    if (value instanceof Number && SecretNames.isSecretNumber(key)) {
      found.accept(value.toString());
      return MASK;
    }
    if (!(value instanceof String text) || NEVER_SECRET.matcher(text).matches()) {
      return value;
    }
    // The password in a JAAS line or a URL may turn up by itself.
    SecretText.secretsIn(text).forEach(found);
    if (isSecret(key, text)) {
      found.accept(text);
      return MASK;
    }
    return SecretText.masked(text);
  }

  private static boolean isSecret(String key, String text) {
    return SecretNames.isSecret(key)
        || (SecretNames.mayBeSecret(key) && !PLAIN_NAME.matcher(text).matches());
  }

  public SecretValues values() {
    return values;
  }

  public String hideIn(String text) {
    return values.hideIn(text);
  }

  /** The notice may quote the crash that undid a rebalance or an upgrade. */
  public @Nullable String hideInNotice(TopologySummary topology) {
    return topology.is_set_sched_status() ? hideIn(topology.get_sched_status()) : null;
  }
}
