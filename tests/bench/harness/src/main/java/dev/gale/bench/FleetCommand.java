package dev.gale.bench;

import static dev.gale.bench.BenchmarkCommand.requireAtLeast;

import dev.gale.bench.EngineChoice.Kind;
import dev.gale.bench.engine.Checkout;
import dev.gale.bench.engine.Cluster;
import dev.gale.bench.engine.Contender;
import dev.gale.bench.engine.storm.StormCluster;
import dev.gale.bench.process.BenchmarkException;
import dev.gale.bench.report.FleetReport;
import dev.gale.bench.report.Machine;
import dev.gale.bench.servers.Sources;
import dev.gale.bench.trial.FleetMeasurement;
import dev.gale.bench.trial.FleetTrial;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.concurrent.Callable;
import org.apache.commons.io.FileUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code bin/benchmark fleet}, which gives each size of fleet a new cluster of each engine. */
@Command(
    name = "fleet",
    description = "Runs many quiet topologies on default settings, and counts the whole cluster.",
    sortOptions = false,
    footer = {
      "%nExamples:",
      "  bin/benchmark fleet --topologies 1,12",
      "  bin/benchmark fleet --topologies 1,12,100 --only gale"
    })
final class FleetCommand implements Callable<Integer> {
  /** How many workers {@code gale cluster} holds on its defaults. */
  private static final int GALES_SLOTS = 256;

  @Spec private CommandSpec spec;

  @Option(
      names = "--topologies",
      paramLabel = "N",
      split = ",",
      defaultValue = "1,12",
      description = "The sizes of fleet to run. Default: ${DEFAULT-VALUE}.")
  private SortedSet<Integer> sizes;

  @Option(
      names = "--warm-up",
      paramLabel = "SECONDS",
      defaultValue = "60",
      description = "Time from when all are acking to the window. Default: ${DEFAULT-VALUE}.")
  private int warmUpSeconds;

  @Option(
      names = "--window",
      paramLabel = "SECONDS",
      defaultValue = "20",
      description = "Time over which to measure. Default: ${DEFAULT-VALUE}.")
  private int windowSeconds;

  @Option(
      names = "--rate",
      paramLabel = "N",
      defaultValue = "50",
      description = "Tuples a second in each topology. Default: ${DEFAULT-VALUE}.")
  private int rate;

  @Mixin private EngineChoice engines;

  @Override
  public Integer call() throws IOException, InterruptedException {
    requireAtLeast(spec, "--topologies", sizes.first(), 1);
    requireAtLeast(spec, "--warm-up", warmUpSeconds, 0);
    requireAtLeast(spec, "--window", windowSeconds, 1);
    requireAtLeast(spec, "--rate", rate, 1);
    Set<Kind> kinds = engines.kinds();
    kinds.remove(Kind.FLINK);
    if (kinds.isEmpty()) {
      throw new ParameterException(spec.commandLine(), "A fleet runs on storm or gale");
    }

    Checkout checkout = Checkout.current();
    FileUtils.deleteDirectory(checkout.scratch().toFile());
    FleetReport report = new FleetReport();
    try (Sources sources = new Sources(checkout)) {
      FleetTrial trial =
          new FleetTrial(
              checkout,
              Duration.ofSeconds(warmUpSeconds),
              Duration.ofSeconds(windowSeconds),
              rate,
              sources);
      for (int size : sizes) {
        for (Kind kind : kinds) {
          run(trial, size, kind, report);
        }
      }
    }
    PrintWriter out = spec.commandLine().getOut();
    out.printf("%s.%s%n", Machine.describe(), engines.describe());
    out.printf("Warm-up %d s, window %d s.%n%n", warmUpSeconds, windowSeconds);
    out.append(report.table()).flush();
    return report.allRight() ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  private void run(FleetTrial trial, int size, Kind kind, FleetReport report)
      throws InterruptedException {
    Contender contender =
        switch (kind) {
          case STORM -> Contender.STORM_DEFAULT;
          case OTHER_GALE -> Contender.OTHER_GALE;
          default -> Contender.GALE;
        };
    String name = "fleet-" + size + "-on-" + contender;
    Path directory = trial.checkout().scratch().resolve(name);
    PrintWriter progress = spec.commandLine().getErr();
    progress.println("Starting " + name);
    try (Cluster cluster = start(kind, size, directory)) {
      FleetMeasurement fleet = trial.run(size, cluster, contender, directory);
      report.add(contender, fleet);
      progress.println(name + ": " + FleetReport.summary(fleet));
    } catch (BenchmarkException | IOException e) {
      String reason = e.getMessage() + " (logs are under " + directory + ")";
      report.addFailure(contender, size, reason);
      progress.println(name + ": " + reason);
    }
  }

  private Cluster start(Kind kind, int size, Path directory)
      throws IOException, InterruptedException {
    if (kind == Kind.STORM) {
      return StormCluster.startOnDefaults(
          engines.checkout(kind), engines.javaOptions(), size, directory);
    }
    List<String> slots =
        size > GALES_SLOTS ? List.of("-Dtaskmanager.numberOfTaskSlots=" + size) : List.of();
    return engines.startGaleCluster(kind, slots, directory);
  }
}
