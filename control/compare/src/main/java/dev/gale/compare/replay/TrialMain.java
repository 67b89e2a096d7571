package dev.gale.compare.replay;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import org.apache.storm.LocalCluster;
import org.apache.storm.generated.StormTopology;

/** Runs the {@link Trial} in a folder on a LocalCluster, and leaves its {@link Outcome} there. */
public final class TrialMain {
  private static final Duration FIRST_TUPLE = Duration.ofMinutes(1);
  private static final Duration LONGEST_REPLAY = Duration.ofMinutes(10);

  private final Trial trial;
  private final Progress progress = Progress.OF_PROCESS;

  private TrialMain(Trial trial) {
    this.trial = trial;
  }

  public static void main(String[] args) throws Exception {
    Path folder = Path.of(args[0]);
    Submitted submitted = Exchange.read(folder.resolve(Trial.TOPOLOGY_FILE), Submitted.class);
    Exchange.write(
        folder.resolve(Outcome.FILE),
        new TrialMain(Exchange.read(folder.resolve(Trial.FILE), Trial.class)).run(submitted));
    Runtime.getRuntime().halt(0); // A spout that closes may commit.
  }

  private Outcome run(Submitted submitted) throws Exception {
    StormTopology topology = ThriftBytes.parse(submitted.topology());
    new StandIns(trial).putInto(topology);
    // Its result has another type in each Storm.
    LocalCluster.class
        .getMethod("submitTopology", String.class, Map.class, StormTopology.class)
        .invoke(
            new LocalCluster("127.0.0.1", (long) trial.zooKeeperPort()),
            submitted.name(),
            submitted.conf(),
            topology);
    if (!await(FIRST_TUPLE, () -> progress.spoutTuples.sum() > 0)) {
      progress.fail("No spout gave a tuple in " + FIRST_TUPLE.toSeconds() + " s.");
    }
    return trial.isRecording() ? record() : replay();
  }

  private Outcome record() throws InterruptedException, IOException {
    await(trial.limits().recording(), () -> progress.samples.stream().allMatch(Sample::isFull));
    Map<String, Integer> recorded = new TreeMap<>();
    for (Sample sample : progress.samples) {
      recorded.merge(sample.component, sample.save(), Integer::sum);
    }
    return new Outcome(progress.failure(), recorded, List.of(), Double.NaN, 0);
  }

  private Outcome replay() throws InterruptedException {
    if (!await(LONGEST_REPLAY, () -> progress.hasSettled(trial.limits().settling()))) {
      progress.fail("The replay did not end in %d minutes.".formatted(LONGEST_REPLAY.toMinutes()));
    }
    List<Event> events = List.copyOf(progress.events);
    String failure = progress.failure();
    Duration half = trial.limits().load().dividedBy(2);
    if (half.isZero() || failure != null) {
      return new Outcome(failure, Map.of(), events, Double.NaN, 0);
    }
    progress.isUnderLoad = true;
    Thread.sleep(half.toMillis()); // For the JIT compiler.
    Duration cpuBefore = cpuTime();
    long tuplesBefore = progress.spoutTuples.sum();
    Thread.sleep(half.toMillis());
    double micros = cpuTime().minus(cpuBefore).toNanos() / 1e3;
    long tuples = progress.spoutTuples.sum() - tuplesBefore;
    ManagementFactory.getMemoryMXBean().gc();
    long heap =
        ManagementFactory.getMemoryPoolMXBeans().stream()
            .map(MemoryPoolMXBean::getCollectionUsage)
            .filter(Objects::nonNull)
            .mapToLong(MemoryUsage::getUsed)
            .sum();
    return new Outcome(null, Map.of(), events, tuples == 0 ? Double.NaN : micros / tuples, heap);
  }

  private static Duration cpuTime() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
  }

  /** A failure ends every wait. */
  private boolean await(Duration limit, BooleanSupplier condition) throws InterruptedException {
    long end = System.nanoTime() + limit.toNanos();
    while (progress.failure() == null && !condition.getAsBoolean()) {
      if (System.nanoTime() - end > 0) {
        return false;
      }
      Thread.sleep(50);
    }
    return true;
  }
}
