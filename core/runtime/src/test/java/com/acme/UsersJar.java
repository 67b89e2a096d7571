package com.acme;

/** Classes of a topology. A search does not enter Gale's own packages. */
public final class UsersJar {
  public static final class Bolt {}

  /** No bolt has a reference to it. */
  public static final class Registry {
    public static long[] bucket;
  }

  public static final class NeverUsed {
    public static final Object FIELD = initialize();

    private static Object initialize() {
      hasRunAnInitializer = true;
      return new Object();
    }
  }

  public static volatile boolean hasRunAnInitializer;

  private UsersJar() {}
}
