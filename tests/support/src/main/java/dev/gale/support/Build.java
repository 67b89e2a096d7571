package dev.gale.support;

import dev.gale.bench.engine.Checkout;
import dev.gale.bench.engine.GaleEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.commons.io.FileUtils;

/** What Maven has built, and where tests leave their logs. */
public final class Build {
  public static final Checkout CHECKOUT =
      new Checkout(Path.of("../..").toAbsolutePath().normalize());

  /** Workers here do little, and share a small machine. */
  public static final String QUICK_START = "-XX:TieredStopAtLevel=1";

  public static final Duration DEADLINE = Duration.ofSeconds(Long.getLong("deadline.secs", 180));

  private Build() {}

  /** A jar in the {@code target} folder of the module whose tests run. */
  public static Path jar(String name) {
    return Path.of("target", name + ".jar").toAbsolutePath();
  }

  /** An empty folder, which stays until the next run. */
  public static Path scratch(String name) throws IOException {
    Path folder = Path.of("target/scratch", name).toAbsolutePath();
    FileUtils.deleteDirectory(folder.toFile());
    return Files.createDirectories(folder);
  }

  public static GaleEngine embeddedGale(Path folder) throws IOException, InterruptedException {
    return GaleEngine.start(CHECKOUT, List.of(QUICK_START), Duration.ofMinutes(10), folder);
  }
}
