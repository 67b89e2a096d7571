package dev.gale.bench.trial;

import dev.gale.bench.engine.Engine.RunningTopology;
import dev.gale.bench.probe.ProbeFiles;
import dev.gale.bench.probe.Snapshot;
import dev.gale.bench.process.Await;
import dev.gale.bench.process.BenchmarkException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The harness's client of the probes in a topology's worker processes. */
final class ProbeClient {
  static final Duration START_LIMIT = Duration.ofMinutes(2);
  private static final Duration REPLY_LIMIT = Duration.ofSeconds(30);

  private final ProbeFiles files;
  private final RunningTopology topology;
  private final Set<Long> workerPids = new TreeSet<>();
  private int nextRequest;

  ProbeClient(ProbeFiles files, RunningTopology topology) {
    this.files = files;
    this.topology = topology;
  }

  /** Waits for every task to start, and so learns which processes will answer. */
  void awaitTasks(int taskCount) throws IOException, InterruptedException {
    Await.until(
        "all " + taskCount + " tasks to start",
        START_LIMIT,
        () -> {
          topology.requireAlive();
          return startedTasks().size() >= taskCount;
        });
    for (Path task : startedTasks()) {
      workerPids.add(files.read(task, Long.class));
    }
  }

  Set<Long> workerPids() {
    return Set.copyOf(workerPids);
  }

  Reading read() throws IOException, InterruptedException {
    return readAll(List.of(this)).get(0);
  }

  /** Asks every topology before it waits for any. */
  static List<Reading> readAll(List<ProbeClient> topologies)
      throws IOException, InterruptedException {
    for (ProbeClient probes : topologies) {
      Files.createFile(probes.files.request(probes.nextRequest));
    }
    List<Reading> readings = new ArrayList<>();
    for (ProbeClient probes : topologies) {
      readings.add(probes.awaitReplies(probes.nextRequest++));
    }
    return readings;
  }

  private Reading awaitReplies(int request) throws IOException, InterruptedException {
    List<Snapshot> snapshots = new ArrayList<>();
    for (long pid : workerPids) {
      Path reply = files.reply(request, pid);
      Await.until(
          "worker " + pid + " to report",
          REPLY_LIMIT,
          () -> {
            requireAlive(pid);
            return Files.exists(reply);
          });
      snapshots.add(files.read(reply, Snapshot.class));
      Files.delete(reply);
    }
    return new Reading(snapshots);
  }

  /** It stops the workers for a full collection. */
  long liveBytes() throws IOException, InterruptedException {
    Files.createFile(files.weigh());
    long bytes = read().processes().stream().mapToLong(Snapshot::liveBytes).sum();
    Files.delete(files.weigh());
    return bytes;
  }

  void stopSpouts() throws IOException {
    Files.createFile(files.stop());
  }

  void nudgeSpouts() throws IOException {
    Files.writeString(files.nudge(), "+", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }

  private void requireAlive(long workerPid) {
    topology.requireAlive();
    if (ProcessHandle.of(workerPid).isEmpty()) {
      throw new BenchmarkException("worker " + workerPid + " exited");
    }
  }

  private List<Path> startedTasks() throws IOException {
    try (Stream<Path> tasks = Files.list(files.startedTasks())) {
      return tasks.toList();
    }
  }
}
