package dev.gale.guard;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * The secrets of the topologies that have run in this JVM. They are kept out of its log as that is
 * written, since a log outlives the config that tells what is secret in it. Thread-safe.
 */
public final class LogSecrets {
  /** Log4j's property for {@link #MASKING_EVENTS}. It must be set before Log4j starts. */
  public static final String PROPERTY = "log4j2.logEventFactory";

  /** By name, since a TaskManager may have no Log4j. */
  public static final String MASKING_EVENTS = "dev.gale.guard.MaskingEventFactory";

  /** Credentials may be renewed without end, and each line is searched for all that are kept. */
  private static final int MAX_RENEWED = 100;

  private static final Set<String> CONFIGURED = new LinkedHashSet<>();
  private static final Set<String> RENEWED = new LinkedHashSet<>();

  private static volatile SecretValues known = SecretValues.NONE;

  private LogSecrets() {}

  public static synchronized void addFromConfig(Collection<String> secrets) {
    if (CONFIGURED.addAll(secrets)) {
      update();
    }
  }

  public static synchronized void addCredentials(Collection<String> credentials) {
    if (!RENEWED.containsAll(credentials)) {
      RENEWED.removeAll(credentials);
      RENEWED.addAll(credentials);
      while (RENEWED.size() > Math.max(MAX_RENEWED, credentials.size())) {
        RENEWED.remove(RENEWED.iterator().next());
      }
      update();
    }
  }

  private static void update() {
    known = SecretValues.NONE.and(CONFIGURED).and(RENEWED);
  }

  public static SecretValues known() {
    return known;
  }
}
