package dev.gale.bench.trial;

import dev.gale.bench.engine.Checkout;
import dev.gale.bench.engine.Cluster;
import dev.gale.bench.engine.Contender;
import dev.gale.bench.engine.Engine.RunningTopology;
import dev.gale.bench.engine.Submission;
import dev.gale.bench.process.Await;
import dev.gale.bench.process.ChildProcess;
import dev.gale.bench.process.ProcessTree;
import dev.gale.bench.servers.Sources;
import dev.gale.bench.topology.Fleet;
import dev.gale.bench.topology.Fleet.Member;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** How a fleet is run once: submit, warm up, measure, drain and check. It ends with its cluster. */
public record FleetTrial(
    Checkout checkout, Duration warmUp, Duration window, int rate, Sources sources) {

  /**
   * Runs topologies that are named after {@code directory}. Wrong output is part of the result,
   * since the figures of a cluster that is overrun are wanted too.
   */
  public FleetMeasurement run(int size, Cluster cluster, Contender contender, Path directory)
      throws IOException, InterruptedException {
    Fleet fleet =
        new Fleet(directory.getFileName().toString(), size, rate, directory.resolve("probe"));
    for (Member member : fleet.members()) {
      Files.createDirectories(member.probeFiles().startedTasks());
    }
    List<String> topics =
        fleet.members().stream().filter(Member::readsKafka).map(Member::name).toList();
    if (topics.isEmpty()) {
      return measure(fleet, cluster, contender, directory);
    }
    try (ChildProcess feeder = sources.feed(topics, rate, directory)) {
      FleetMeasurement measurement = measure(fleet, cluster, contender, directory);
      feeder.requireAlive();
      return measurement;
    }
  }

  private FleetMeasurement measure(
      Fleet fleet, Cluster cluster, Contender contender, Path directory)
      throws IOException, InterruptedException {
    List<Member> members = fleet.members();
    long submittedAt = System.nanoTime();
    List<ProbeClient> probes = submit(fleet, cluster, directory);
    awaitAcks(probes);
    Duration startUp = Duration.ofNanos(System.nanoTime() - submittedAt);
    Thread.sleep(warmUp.toMillis());

    Set<Long> workers = new HashSet<>();
    probes.forEach(topology -> workers.addAll(topology.workerPids()));
    ProcessTree processes = new ProcessTree(cluster.daemons(), workers);
    List<Reading> start = ProbeClient.readAll(probes);
    Map<String, Double> cores = processes.coresDuring(window);
    List<Reading> end = ProbeClient.readAll(probes);
    Map<String, Double> mebibytes = processes.mebibytes();

    List<List<String>> problems =
        new Drain(probes, new OutputCheck(Fleet.PROBED_TASKS, true), contender).run();
    return new FleetMeasurement(
        rate,
        startUp,
        cores,
        mebibytes,
        IntStream.range(0, members.size())
            .mapToObj(i -> Traffic.between(start.get(i), end.get(i), members.get(i).readsKafka()))
            .toList(),
        IntStream.range(0, members.size())
            .filter(i -> !problems.get(i).isEmpty())
            .mapToObj(i -> members.get(i).name() + ": " + String.join("; ", problems.get(i)))
            .toList());
  }

  /** Returns once every task has started. */
  private List<ProbeClient> submit(Fleet fleet, Cluster cluster, Path directory)
      throws IOException, InterruptedException {
    Submission submission =
        new Submission(
            checkout.topologiesJar(),
            fleet.commandLine(sources.broker()),
            fleet.members().stream().map(Member::name).toList());
    RunningTopology running = cluster.submit(submission, Map.of(), directory);
    List<ProbeClient> all = new ArrayList<>();
    for (Member member : fleet.members()) {
      ProbeClient probes = new ProbeClient(member.probeFiles(), running);
      probes.awaitTasks(Fleet.PROBED_TASKS);
      all.add(probes);
    }
    return all;
  }

  private static void awaitAcks(List<ProbeClient> topologies)
      throws IOException, InterruptedException {
    List<ProbeClient> silent = new ArrayList<>(topologies);
    Await.until(
        "an ack in every topology",
        ProbeClient.START_LIMIT,
        () -> {
          List<Reading> readings = ProbeClient.readAll(silent);
          for (int i = readings.size() - 1; i >= 0; i--) {
            if (readings.get(i).acked() > 0) {
              silent.remove(i);
            }
          }
          return silent.isEmpty();
        });
  }
}
