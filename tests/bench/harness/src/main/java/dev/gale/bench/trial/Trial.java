package dev.gale.bench.trial;

import dev.gale.bench.engine.Checkout;
import dev.gale.bench.engine.Contender;
import dev.gale.bench.engine.Engine;
import dev.gale.bench.engine.Submission;
import dev.gale.bench.probe.ProbeFiles;
import dev.gale.bench.process.Await;
import dev.gale.bench.process.BenchmarkException;
import dev.gale.bench.servers.Sources;
import dev.gale.bench.topology.Case;
import dev.gale.bench.topology.Setting;
import dev.gale.bench.topology.SubmitCase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;

/** How one case is run once: start, warm up, measure, drain, check and kill. */
public record Trial(Duration warmUp, Duration window, int rate, int workers, Sources sources) {
  private static final Duration DRAIN_LIMIT = Duration.ofSeconds(30);

  /** The output must stay right for this long, or a late duplicate could go unseen. */
  private static final Duration SETTLING = Duration.ofMillis(200);

  /** A drain that looks the same in this many readings has stalled. */
  private static final int STALL_READINGS = 5;

  public Trial atRate(int other) {
    return new Trial(warmUp, window, other, workers, sources);
  }

  /** No trial that succeeds needs its topology for longer. */
  public Duration timeLimit() {
    return ProbeClient.START_LIMIT.multipliedBy(2).plus(warmUp).plus(window).plus(DRAIN_LIMIT);
  }

  /**
   * Runs a topology that is named after {@code directory}.
   *
   * @throws BenchmarkException if the output is wrong or the engine fails
   */
  public Measurement run(
      Checkout checkout, Case benchmarkCase, Engine engine, Contender contender, Path directory)
      throws IOException, InterruptedException {
    ProbeFiles files = new ProbeFiles(directory.resolve("probe"));
    Files.createDirectories(files.startedTasks());
    String name = directory.getFileName().toString();
    if (benchmarkCase.topic().isPresent()) {
      sources.fill(benchmarkCase.topic().get());
    }
    SubmitCase main =
        new SubmitCase(
            name,
            benchmarkCase,
            new Setting(files.directory(), rate, sources.broker(), sources.redisPort()));
    Submission submission =
        benchmarkCase == Case.OLD_JAR && contender == Contender.GALE
            ? new Submission(
                checkout.oldJar(),
                List.of("dev.gale.bench.old.OldRelay", name, files.directory().toString()),
                List.of(name))
            : new Submission(checkout.topologiesJar(), main.commandLine(), List.of(name));
    int taskCount = benchmarkCase.probedTasks() + engine.addedTasks(benchmarkCase);

    Map<String, Object> settings = new HashMap<>(contender.settings(benchmarkCase, workers));
    settings.put(Config.TOPOLOGY_WORKERS, workers);
    long submittedAt = System.nanoTime();
    Engine.RunningTopology topology = engine.submit(submission, settings, directory);
    try {
      ProbeClient probes = new ProbeClient(files, topology);
      probes.awaitTasks(taskCount);
      Measurement measurement = measure(probes, submittedAt);
      engine.afterWindow(directory);
      drain(probes, new OutputCheck(taskCount, benchmarkCase.acked()), contender);
      return measurement;
    } finally {
      topology.kill();
    }
  }

  private Measurement measure(ProbeClient probes, long submittedAt)
      throws IOException, InterruptedException {
    Await.until(
        "the first tuple at a sink",
        ProbeClient.START_LIMIT,
        () -> probes.read().tuplesAtSinks() > 0);
    Duration startUp = Duration.ofNanos(System.nanoTime() - submittedAt);
    Thread.sleep(warmUp.toMillis());
    Reading start = probes.read();
    if (start.processes().size() != workers) {
      throw new BenchmarkException(
          "tasks ran in " + start.processes().size() + " processes, not " + workers);
    }
    Thread.sleep(window.toMillis());
    return Measurement.between(start, probes.read()).with(probes.liveBytes(), startUp);
  }

  private static void drain(ProbeClient probes, OutputCheck check, Contender contender)
      throws IOException, InterruptedException {
    probes.stopSpouts();
    long start = System.nanoTime();
    List<String> problems = check.problems(probes.read());
    int unchanged = 0;
    while (!problems.isEmpty() && System.nanoTime() - start < DRAIN_LIMIT.toNanos()) {
      Thread.sleep(SETTLING.toMillis());
      List<String> earlier = problems;
      problems = check.problems(probes.read());
      unchanged = problems.equals(earlier) ? unchanged + 1 : 0;
      if (unchanged > 0 && unchanged % STALL_READINGS == 0 && contender.strandsTuples()) {
        probes.nudgeSpouts();
      }
    }
    Thread.sleep(SETTLING.toMillis());
    problems = check.problems(probes.read());
    if (!problems.isEmpty()) {
      throw new BenchmarkException("wrong output: " + String.join("; ", problems));
    }
  }
}
