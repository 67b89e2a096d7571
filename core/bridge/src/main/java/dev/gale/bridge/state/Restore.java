package dev.gale.bridge.state;

import java.io.Serializable;
import java.util.Set;

/**
 * The savepoint or checkpoint that a job starts from.
 *
 * @param dropped the components that start without what it holds for them
 */
public record Restore(String path, Set<String> dropped) implements Serializable {
  public Restore {
    dropped = Set.copyOf(dropped);
  }
}
