package dev.gale.bridge;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Pattern;

/** Chooses the collector of a JVM that runs topologies, by the rule that bin/gale follows too. */
public final class GarbageCollector {
  /** A resource beside this class. */
  public static final String RULE_FILE = "collector.properties";

  private GarbageCollector() {}

  /** The flags to add to the user's: none if those choose a collector. */
  public static List<String> flagsBeside(List<String> usersFlags) {
    return isChosenIn(usersFlags) ? List.of() : List.of(rule("flags").split(" "));
  }

  public static boolean isChosenIn(List<String> usersFlags) {
    return Pattern.compile(rule("chosen")).matcher(" " + String.join(" ", usersFlags)).find();
  }

  private static String rule(String key) {
    Properties rule = new Properties();
    try (InputStream file = GarbageCollector.class.getResourceAsStream(RULE_FILE)) {
      rule.load(Objects.requireNonNull(file, RULE_FILE));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return rule.getProperty(key);
  }
}
