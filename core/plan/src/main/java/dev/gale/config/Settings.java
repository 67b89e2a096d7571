package dev.gale.config;

import dev.gale.bridge.RefusedException;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.validation.ConfigValidation;
import org.apache.storm.validation.ConfigValidationAnnotations.IsImplementationOfClass;
import org.jspecify.annotations.Nullable;

/**
 * One layer of config, which knows where it came from.
 *
 * @param sourceOf says where a key was set, such as "storm.yaml, line 3"
 */
public record Settings(Map<String, Object> values, UnaryOperator<String> sourceOf) {
  public static final String SUBMITTED = "The config that the topology submits";

  private static final Pattern SECRET_KEY =
      Pattern.compile("(?i)password|secret|token|credential|payload|jaas|\\.key$");
  private static final Pattern STORM_COMPLAINT = Pattern.compile("Field ([A-Z][A-Z0-9_]+)");

  public static Settings of(String source, Map<String, Object> values) {
    return new Settings(values, key -> source);
  }

  /** Refuses a value of the wrong type, and a {@code gale.*} key that Gale does not know. */
  public void checkTypes() {
    values.forEach(this::check);
  }

  /** One message for each key that looks like a misspelt setting. */
  public List<String> misspellings() {
    return misspellings(key -> true);
  }

  /** The setting that each such key most likely stands for. */
  public Map<String, String> misspeltKeys() {
    Map<String, String> meant = new LinkedHashMap<>();
    values.keySet().forEach(key -> StormKeys.nearMiss(key).ifPresent(it -> meant.put(key, it)));
    return meant;
  }

  /**
   * For what an operator typed, where a topology's setting that silently does nothing is never
   * meant. Other near misses may be keys of the user's own.
   */
  public void refuseMisspellings() {
    List<String> messages = misspellings(StormKeys::isMisspeltTopologyKey);
    if (!messages.isEmpty()) {
      throw new RefusedException(
          String.join("\n", messages) + " If the key is your own, set it in storm.yaml instead.");
    }
  }

  private List<String> misspellings(Predicate<String> which) {
    List<String> messages = new ArrayList<>();
    misspeltKeys()
        .forEach(
            (key, meant) -> {
              if (which.test(key)) {
                String whose = meant.startsWith(GaleKeys.PREFIX) ? "Gale" : "Storm";
                messages.add(
                    "%s: %s is not a %s setting. Did you mean %s?"
                        .formatted(sourceOf.apply(key), key, whose, meant));
              }
            });
    return messages;
  }

  /** Rewords StormSubmitter's own type check, which names a Java constant and no source. */
  public static Optional<String> explainSubmitterCheck(Throwable error) {
    StackTraceElement[] stack = error.getStackTrace();
    if (stack.length == 0
        || !stack[0].getClassName().startsWith(ConfigValidation.class.getName())) {
      return Optional.empty();
    }
    String complaint = String.valueOf(error.getMessage());
    Matcher constant = STORM_COMPLAINT.matcher(complaint);
    Optional<String> key =
        constant.find() ? StormKeys.keyOfConstant(constant.group(1)) : Optional.empty();
    return Optional.of(
        "%s: %s. Correct it there, or set it with -c."
            .formatted(
                SUBMITTED,
                key.map(k -> reword(k, constant.group(1), complaint)).orElse(complaint)));
  }

  @Override
  public String toString() {
    return "Settings" + values.keySet(); // Values may be secret.
  }

  private void check(String key, @Nullable Object value) {
    if (key.startsWith(GaleKeys.PREFIX)) {
      Optional<String> complaint = GaleKeys.complaintAbout(key, value);
      if (complaint.isPresent()) {
        throw new RefusedException(sourceOf.apply(key) + ": " + complaint.get());
      }
      return;
    }
    Optional<String> complaint = complaintAbout(key, value);
    if (complaint.isPresent()) {
      boolean quoted =
          value instanceof String text
              && JSONValue.parse(text) != null
              && complaintAbout(key, JSONValue.parse(text)).isEmpty();
      throw new RefusedException(
          "%s: %s. %s"
              .formatted(
                  sourceOf.apply(key),
                  complaint.get(),
                  quoted ? "Write the value without quotes." : "Correct the value or remove it."));
    }
  }

  private static Optional<String> complaintAbout(String key, @Nullable Object value) {
    Field constant = StormKeys.declarationOf(key).orElse(null);
    // That check would load and initialize whatever class is named, and only daemons use these.
    if (constant == null || constant.isAnnotationPresent(IsImplementationOfClass.class)) {
      return Optional.empty();
    }
    try {
      ConfigValidation.validateField(constant, Collections.singletonMap(key, value));
      return Optional.empty();
    } catch (RuntimeException e) {
      String complaint = reword(key, constant.getName(), String.valueOf(e.getMessage()));
      boolean showValue = !SECRET_KEY.matcher(key).find() && !(value instanceof Map);
      return Optional.of(
          showValue ? complaint + ", but it is " + JSONValue.toJSONString(value) : complaint);
    }
  }

  /** Keeps the rule from Storm's message and drops the value, which may be secret. */
  private static String reword(String key, String constantName, String complaint) {
    String rule =
        complaint
            .replace("Field " + constantName, key)
            .replace(constantName, key)
            .replaceFirst("(?s)[.!]? (Object|Actual value):.*", "")
            .replaceFirst("(class|interface) java\\.\\w+\\.", "")
            .replace(key + "cannot", key + " cannot")
            .replaceFirst("[.!]$", "");
    return rule.contains(key) ? rule : key + " is invalid (" + rule + ")";
  }
}
