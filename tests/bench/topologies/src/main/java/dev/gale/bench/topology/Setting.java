package dev.gale.bench.topology;

import java.nio.file.Path;

/**
 * What a case may need to know of its run.
 *
 * @param rate tuples a second, where the spout is paced
 * @param broker Kafka's address
 */
public record Setting(Path probeDirectory, int rate, String broker, int redisPort) {
  /** For a topology that is only looked at. */
  public static final Setting ANY = new Setting(Path.of(""), 1, "127.0.0.1:0", 0);
}
