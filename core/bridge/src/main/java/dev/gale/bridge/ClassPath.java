package dev.gale.bridge;

import java.io.Serializable;
import java.util.List;

/**
 * The files that a topology's class loader is made of.
 *
 * @param platform storm-client, its libraries and Gale's Storm side
 * @param user the topology's jar first, then the jars that it depends on
 */
public record ClassPath(List<String> platform, List<String> user) implements Serializable {

  /** For code that is on the submitter's own class path and runs in its JVM. */
  public static final ClassPath INHERITED = new ClassPath(List.of(), List.of());

  public ClassPath {
    platform = List.copyOf(platform);
    user = List.copyOf(user);
  }
}
