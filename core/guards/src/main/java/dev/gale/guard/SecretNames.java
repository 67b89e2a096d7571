package dev.gale.guard;

/**
 * The names that mark a value as secret, as regular expressions to be matched without regard to
 * case. They are constants, so a class that uses them runs without this one.
 */
public final class SecretNames {
  private static final String WORDS = "password|passwd|passphrase|secret|token";

  /** The end of a name in free text, such as a log. It has no group and a bounded length. */
  public static final String IN_TEXT =
      "(?:" + WORDS + "|pwd|[._-]pass|user\\.info|(?:api|access|account|private|secret)[._-]?key)";

  /** Any part of a config key, or of the name of a JVM option in a config value. */
  public static final String IN_CONFIG = "(?:" + WORDS + "|payload|jaas\\.config)";

  /**
   * Found in a config key whose text is secret. A list under it may only name plug-ins, as
   * topology.auto-credentials does.
   */
  public static final String KEY_OF_TEXT = IN_CONFIG + "|credentials?$|key$|\\.user\\.info$";

  /** A whole config key whose number is secret. */
  public static final String KEY_OF_NUMBER = ".*(password|secret)";

  /** A whole config key under which all that a map or list holds is secret. */
  public static final String KEY_OF_EVERYTHING =
      "(.*[._-])?(pass|pwd|authorization|tokens|(api|access)[._-]?keys)|" + KEY_OF_NUMBER + "s?";

  private SecretNames() {}
}
