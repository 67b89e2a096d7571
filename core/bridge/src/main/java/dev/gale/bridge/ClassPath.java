package dev.gale.bridge;

import java.io.Serializable;
import java.util.List;
import java.util.Optional;

/**
 * The files that a topology's class loader is made of.
 *
 * @param platform storm-client, its libraries and Gale's Storm side
 * @param user the topology's jar first, then the jars that it depends on
 */
public record ClassPath(List<String> platform, List<String> user) implements Serializable {

  /** For code that is on the submitter's own class path and runs in its JVM. */
  public static final ClassPath INHERITED = new ClassPath(List.of(), List.of());

  /** Under this folder a linked jar has the classes that take the place of Storm's own. */
  public static final String OVERRIDES = "META-INF/gale/overrides/";

  /** Storm refuses to start if it sees two of these. */
  public static final String STORM_DEFAULTS = "defaults.yaml";

  /** Kryo and its libraries: a topology's serializers need the version they were built for. */
  private static final List<String> USER_FIRST = List.of("com/esotericsoftware/", "org/objenesis/");

  public ClassPath {
    platform = List.copyOf(platform);
    user = List.copyOf(user);
  }

  /** The name under which an entry of a user's jar is found before the platform's, if it is. */
  public static Optional<String> nameAheadOfPlatform(String entry) {
    if (entry.startsWith(OVERRIDES + "org/apache/storm/")) {
      return Optional.of(entry.substring(OVERRIDES.length()));
    }
    return Optional.of(entry).filter(name -> USER_FIRST.stream().anyMatch(name::startsWith));
  }
}
