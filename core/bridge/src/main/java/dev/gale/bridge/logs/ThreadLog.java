package dev.gale.bridge.logs;

import org.jspecify.annotations.Nullable;

/** Whose log a thread writes to, which matters where workers share a JVM. */
public record ThreadLog(String topologyId, int port) {
  private static final InheritableThreadLocal<@Nullable ThreadLog> CURRENT =
      new InheritableThreadLocal<>();

  /** For the current thread, and for those that it starts from now on. */
  public void use() {
    CURRENT.set(this);
  }

  /** Null on a thread that is no worker's. */
  public static @Nullable ThreadLog current() {
    return CURRENT.get();
  }
}
