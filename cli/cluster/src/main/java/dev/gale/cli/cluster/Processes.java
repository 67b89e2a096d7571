package dev.gale.cli.cluster;

import dev.gale.bridge.Deadline;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Finds and ends a cluster's processes. A recorded id counts only while that process has the
 * cluster's mark on its command line, so one that the system has reused is left alone.
 */
record Processes(ClusterDirectory directory, ClusterPlan plan) {
  static final String SUPERVISOR = "supervisor";

  private static final Duration GRACE = Duration.ofSeconds(20);

  /** Goes first on a command line, of which the system shows only the start. */
  static String mark(String clusterId, String name) {
    return "-Dgale.process=" + name + "@" + clusterId;
  }

  /** In the order in which they start. */
  List<String> names() {
    List<String> names = new ArrayList<>(List.of(SUPERVISOR));
    plan.daemons().forEach(daemon -> names.add(daemon.name()));
    return names;
  }

  void record(String name, long pid) throws IOException {
    ClusterDirectory.replace(directory.pids().resolve(name), pid + "\n");
  }

  Optional<Long> recordedPid(String name) {
    try {
      return Optional.of(Long.valueOf(Files.readString(directory.pids().resolve(name)).strip()));
    } catch (IOException | NumberFormatException neverStarted) {
      return Optional.empty();
    }
  }

  Optional<ProcessHandle> find(String name) {
    String mark = mark(plan.id(), name);
    return recordedPid(name)
        .flatMap(ProcessHandle::of)
        .filter(process -> process.info().commandLine().orElse("").contains(mark));
  }

  boolean anyRuns() {
    return names().stream().anyMatch(name -> find(name).isPresent());
  }

  /** The supervisor first, so that it restarts nothing. */
  void endAll() {
    end(SUPERVISOR, GRACE.multipliedBy(2));
    endDaemons();
  }

  /** Each after those that need it. */
  void endDaemons() {
    List<ClusterPlan.Daemon> daemons = new ArrayList<>(plan.daemons());
    Collections.reverse(daemons);
    daemons.forEach(daemon -> end(daemon.name(), GRACE));
  }

  private void end(String name, Duration grace) {
    find(name).ifPresent(ProcessHandle::destroy);
    awaitEnd(name, grace);
    find(name).ifPresent(ProcessHandle::destroyForcibly);
    awaitEnd(name, GRACE);
  }

  private void awaitEnd(String name, Duration limit) {
    Deadline.after(limit, "the cluster's " + name).await(() -> find(name).isEmpty());
  }
}
