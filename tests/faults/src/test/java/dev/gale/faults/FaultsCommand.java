package dev.gale.faults;

import dev.gale.bench.report.Machine;
import dev.gale.faults.cluster.Cluster;
import dev.gale.faults.cluster.Namespaces;
import dev.gale.faults.cluster.OnMachines;
import dev.gale.faults.cluster.OnStorm;
import dev.gale.faults.cluster.Workload;
import dev.gale.support.Build;
import dev.gale.support.Kafka;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The long form of the suite. */
@Command(
    name = "bin/faults",
    description = "Breaks a cluster of three machines under load, and accounts for every message.",
    showDefaultValues = true,
    sortOptions = false)
public final class FaultsCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Option(names = "--faults", paramLabel = "N", description = "How many.")
  int count = 200;

  @Option(names = "--seed", paramLabel = "N", description = "Picks the faults and their moments.")
  long seed = 1;

  @Option(names = "--rate", paramLabel = "N", description = "Messages a second.")
  int rate = 200;

  @Option(
      names = "--kinds",
      split = ",",
      paramLabel = "KIND",
      description = "Only these, of: ${COMPLETION-CANDIDATES}.")
  Set<Fault> kinds;

  @Option(names = "--storm", description = "Run on a real Storm cluster.")
  boolean isOnStorm;

  @Option(names = "--help", usageHelp = true, description = "Show this help.")
  boolean help;

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new FaultsCommand())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .execute(args));
  }

  @Override
  public Integer call() throws Exception {
    Random random = new Random(seed);
    List<Fault> faults = draw(random);
    Namespaces namespaces = Namespaces.setUp();
    Path folder = Build.scratch("faults-" + (isOnStorm ? "storm-" : "gale-") + seed);
    System.err.println("The logs and journals are in " + folder);
    try (Kafka kafka = Kafka.startWithZooKeeper(Namespaces.OUTSIDE, folder)) {
      return run(start(namespaces, folder), kafka, namespaces, faults, random, folder);
    }
  }

  /** Its processes end with the run's namespaces. */
  private Cluster start(Namespaces namespaces, Path folder) throws Exception {
    if (isOnStorm) {
      OnStorm storm = new OnStorm(folder, namespaces);
      storm.start();
      return storm;
    }
    OnMachines gale = new OnMachines(folder, namespaces);
    namespaces.mountSmallDisk(gale.checkpoints().disk());
    gale.start();
    return gale;
  }

  private List<Fault> draw(Random random) {
    if (count < 1 || rate < 1) {
      throw new ParameterException(spec.commandLine(), "--faults and --rate must be 1 or more.");
    }
    Set<Fault> possible = isOnStorm ? Fault.onStorm() : EnumSet.allOf(Fault.class);
    if (kinds != null && !possible.containsAll(kinds)) {
      throw new ParameterException(
          spec.commandLine(), "This cluster has only the kinds " + possible);
    }
    return Fault.draw(kinds == null ? possible : kinds, count, random);
  }

  private int run(
      Cluster cluster,
      Kafka kafka,
      Namespaces namespaces,
      List<Fault> faults,
      Random random,
      Path folder)
      throws Exception {
    Table table = new Table();
    try (Workload workload = Workload.start(cluster, kafka, rate, folder)) {
      int messages = new FaultSuite(workload, namespaces, table, System.err).run(faults, random);
      System.out.printf(
          "%s passed %d faults with seed %d. All %d messages are accounted for.%n",
          isOnStorm ? "Storm" : "Gale", faults.size(), seed, messages);
      return 0;
    } catch (Exception | AssertionError e) {
      e.printStackTrace();
      System.out.println("FAILED: " + e.getMessage());
      return 1;
    } finally {
      System.out.printf(
          "%d messages a second on %s; load average %.1f at the end.%n%n%s",
          rate,
          Machine.describe(),
          ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage(),
          table);
    }
  }
}
