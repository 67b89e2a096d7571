package dev.gale.bench.study;

import dev.gale.bench.engine.Checkout;
import dev.gale.bench.engine.GaleEngine;
import dev.gale.bench.engine.Submission;
import dev.gale.bench.process.BenchmarkException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

/** Runs {@code gale local} under {@link StatisticsRemover}. */
record WithoutStatistics(GaleEngine gale, Path harnessJar) implements Variant {
  /** Relative to the run's folder, since a JVM flag for Gale cannot hold a space. */
  private static final String AGENT = "statistics-remover.jar";

  static WithoutStatistics start(
      Checkout checkout, List<String> javaOptions, Duration timeToLive, Path directory)
      throws IOException, InterruptedException {
    List<String> options = new ArrayList<>(javaOptions);
    options.add("-javaagent:" + AGENT);
    return new WithoutStatistics(
        GaleEngine.start(checkout, options, timeToLive, directory), checkout.harnessJar());
  }

  @Override
  public RunningTopology submit(Submission submission, Map<String, Object> settings, Path directory)
      throws IOException {
    Manifest manifest = new Manifest();
    Attributes attributes = manifest.getMainAttributes();
    attributes.put(Attributes.Name.MANIFEST_VERSION, "1.0");
    attributes.put(Attributes.Name.CLASS_PATH, harnessJar.toUri().getRawPath());
    attributes.putValue("Premain-Class", StatisticsRemover.NAME);
    new JarOutputStream(Files.newOutputStream(directory.resolve(AGENT)), manifest).close();
    return gale.submit(submission, settings, directory);
  }

  /** After a change to Gale the agent could find nothing to remove, and the cost would seem nil. */
  @Override
  public void afterWindow(Path directory) throws IOException {
    String console = Files.readString(directory.resolve("gale.out"));
    for (String part :
        List.of(StatisticsRemover.COUNTS, StatisticsRemover.TIMING, StatisticsRemover.REPORTS)) {
      if (!console.contains(part)) {
        throw new BenchmarkException("StatisticsRemover did not say '" + part + "'; update it");
      }
    }
  }
}
