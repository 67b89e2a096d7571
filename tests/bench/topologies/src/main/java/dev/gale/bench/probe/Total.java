package dev.gale.bench.probe;

import java.io.Serializable;

/** How many numbers were seen, and a checksum of them that ignores their order. */
public record Total(long count, long checksum) implements Serializable {
  public static final Total NONE = new Total(0, 0);

  public Total plus(Total other) {
    return new Total(count + other.count, checksum + other.checksum);
  }
}
