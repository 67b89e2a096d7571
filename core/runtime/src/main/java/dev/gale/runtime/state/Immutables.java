package dev.gale.runtime.state;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Set;
import java.util.UUID;

/** The common objects that no bolt can change in place. */
final class Immutables {
  private static final Set<Class<?>> CLASSES =
      Set.of(
          String.class,
          Long.class,
          Integer.class,
          Double.class,
          Float.class,
          Boolean.class,
          Short.class,
          Byte.class,
          Character.class,
          BigInteger.class,
          BigDecimal.class,
          UUID.class,
          Instant.class,
          Duration.class,
          LocalDate.class,
          LocalDateTime.class);

  private Immutables() {}

  /** Of an enum, only which constant it is gets stored. */
  static boolean include(Object object) {
    return CLASSES.contains(object.getClass()) || object instanceof Enum;
  }
}
