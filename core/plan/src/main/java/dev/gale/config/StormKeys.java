package dev.gale.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gale.guard.Spelling;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.validation.ConfigValidation;

/** The settings that Storm knows. */
public final class StormKeys {
  private static final String TOPOLOGY = "topology.";

  /** Two typos turn a key this short into another: topology.time is no misspelt topology.name. */
  private static final int SHORT_KEY = 14;

  /** A shorter key under another first word is somebody else's: store.id is no storm.id. */
  private static final int DISTINCTIVE_KEY = 12;

  private static final Map<String, Field> DECLARED = declaredKeys();
  private static final Set<String> ALL = allKeys();

  private StormKeys() {}

  /** Whether any version of Storm has it, rather than a topology's own code. */
  public static boolean isStorms(String key) {
    return ALL.contains(key) || OldDefaults.hasKey(key);
  }

  /** The constant that declares {@code key}, whose annotations give its type. */
  static Optional<Field> declarationOf(String key) {
    return Optional.ofNullable(DECLARED.get(key));
  }

  static Optional<String> keyOfConstant(String constantName) {
    return DECLARED.entrySet().stream()
        .filter(entry -> entry.getValue().getName().equals(constantName))
        .map(Map.Entry::getKey)
        .findFirst();
  }

  /** The setting, of Storm or Gale, that an unknown {@code key} most likely stands for. */
  static Optional<String> nearMiss(String key) {
    if (ALL.contains(key) || key.startsWith(GaleKeys.PREFIX)) {
      return Optional.empty();
    }
    Stream<String> known = Stream.concat(ALL.stream(), GaleKeys.documented());
    return misspelt(key, known.filter(each -> mayBeginAlike(key, each)))
        .or(() -> keyOfConstant(key))
        .or(() -> Spelling.meant(key.replace('_', '.'), ALL.stream(), each -> 0))
        .filter(meant -> !OldDefaults.hasKey(key));
  }

  /** Whether an unknown key is so like one of a topology's that it is hardly the user's own. */
  static boolean isMisspeltTopologyKey(String key) {
    return nearMiss(key)
        .filter(meant -> meant.startsWith(TOPOLOGY))
        .flatMap(meant -> misspelt(key, Stream.of(meant)))
        .isPresent();
  }

  private static Optional<String> misspelt(String key, Stream<String> known) {
    return Spelling.meant(key, known, each -> each.length() <= SHORT_KEY ? 1 : 2);
  }

  private static boolean mayBeginAlike(String typed, String known) {
    return known.startsWith(TOPOLOGY)
        || (known.length() >= DISTINCTIVE_KEY && typed.regionMatches(true, 0, known, 0, 1))
        || Arrays.equals(lettersOfFirstWord(typed), lettersOfFirstWord(known));
  }

  private static char[] lettersOfFirstWord(String key) {
    char[] letters = key.substring(0, key.indexOf('.') + 1).toLowerCase(Locale.ROOT).toCharArray();
    Arrays.sort(letters);
    return letters;
  }

  private static Set<String> allKeys() {
    Set<String> keys = new HashSet<>(DECLARED.keySet());
    try (InputStream list =
        Objects.requireNonNull(StormKeys.class.getResourceAsStream("other-storm-keys.txt"))) {
      new String(list.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.startsWith("#"))
          .forEach(keys::add);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return keys;
  }

  private static Map<String, Field> declaredKeys() {
    Map<String, Field> keys = new HashMap<>();
    for (Field field : Config.class.getDeclaredFields()) {
      if (ConfigValidation.isFieldAllowed(field)) {
        try {
          keys.put((String) field.get(null), field);
        } catch (IllegalAccessException e) {
          throw new LinkageError(field + " is not public", e);
        }
      }
    }
    return keys;
  }
}
