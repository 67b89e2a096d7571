package dev.gale.nimbus.topologies;

import java.security.SecureRandom;
import java.time.Instant;
import java.util.regex.Pattern;

/** Storm's {@code name-counter-seconds}, with a random number: instances share no counter. */
public final class TopologyIds {
  private static final SecureRandom RANDOM = new SecureRandom();

  private TopologyIds() {}

  public static String create(String name) {
    return name + "-" + RANDOM.nextInt(1, Integer.MAX_VALUE) + "-" + Instant.now().getEpochSecond();
  }

  public static boolean isOf(String name, String id) {
    return id.matches(Pattern.quote(name) + "-\\d{1,10}-\\d{1,12}");
  }

  static Instant timeOf(String id) {
    return Instant.ofEpochSecond(Long.parseLong(id.substring(id.lastIndexOf('-') + 1)));
  }
}
