package dev.gale.cli.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gale.bridge.Deadline;
import dev.gale.bridge.RefusedException;
import dev.gale.bridge.client.TargetChoice;
import dev.gale.cli.launcher.GaleDirectory;
import dev.gale.flink.job.UndoOnExit;
import dev.gale.flink.rest.Causes;
import dev.gale.flink.rest.FlinkCalls;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.flink.util.FileUtils;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/** Brings a local cluster up, or leaves nothing of it running. */
record ClusterStart(ClusterDirectory directory, StartOptions options, Consumer<String> progress) {
  private static final Duration TIMEOUT = Duration.ofMinutes(3);
  private static final int MAX_TASK_MANAGERS = 64;

  /** Job control gives the supervisor a process group that no Ctrl-C in this terminal reaches. */
  private static final String DETACH =
      "set -m; log=$1; shift; nohup \"$@\" >>\"$log\" 2>&1 </dev/null & echo $!";

  /** Returns once the cluster takes submissions. */
  ClusterPlan run() throws IOException {
    checkOptions();
    try (var unused = directory.lock()) {
      Optional<ClusterPlan> unstopped = ClusterPlan.read(directory);
      if (unstopped.isPresent() && new Processes(directory, unstopped.get()).anyRuns()) {
        throw new RefusedException(
            "The local cluster is running already. See 'gale cluster status', or stop it first.");
      }
      StartOptions given = options;
      if (unstopped.isPresent()) {
        progress.accept(
            "The cluster was not stopped. It comes back with its topologies, and with its options unless given anew.");
        given = options.over(unstopped.get().optionsToResume());
      }
      given.anchorFiles(GaleDirectory.required());
      return start(given, unstopped.orElse(null));
    }
  }

  private ClusterPlan start(StartOptions given, @Nullable ClusterPlan unstopped)
      throws IOException {
    ServerSettings server = ServerSettings.read(given);
    TargetChoice configured = server.forCluster(progress);
    StartOptions fromFile = new StartOptions();
    fromFile.flinkOptions.putAll(configured.flinkOptions());
    StartOptions all = given.over(fromFile);

    // Under the same id, Flink recovers the topologies that ran when the machine went down.
    String id = unstopped == null ? UUID.randomUUID().toString() : unstopped.id();
    if (unstopped != null && !Objects.equals(unstopped.storageDir(), configured.storageDir())) {
      throw new RefusedException(
          "gale.storage.dir has changed, but the topologies that come back need %s. Change it back, or drop them with 'gale cluster stop'."
              .formatted(unstopped.storage(directory).root()));
    }
    ClusterPlan.Ports ports =
        PortChoice.of(all, server, unstopped == null ? null : unstopped.ports());
    FlinkSetup flink = FlinkSetup.of(directory, id, ports, all);
    server.warnOfOtherPorts(ports, progress);

    progress.accept("Starting ZooKeeper, Flink and the Gale server");
    FileUtils.deleteDirectory(directory.pids().toFile());
    DaemonCommands daemons =
        new DaemonCommands(directory, id, Installation.copyOwn(directory.lib()));
    ClusterPlan plan =
        new ClusterPlan(
            ClusterPlan.VERSION,
            id,
            ports,
            given,
            all.flinkOptions,
            configured.storageDir(),
            daemons.prepare(ports, flink, all));
    plan.write(directory);
    launch(daemons, new Processes(directory, plan), unstopped);
    return plan;
  }

  private void checkOptions() {
    if (options.taskManagerCount() < 1 || options.taskManagerCount() > MAX_TASK_MANAGERS) {
      throw new RefusedException("--taskmanagers must be from 1 to " + MAX_TASK_MANAGERS + ".");
    }
    if (directory.root().toString().matches(".*[:,\\\\].*")) {
      throw new RefusedException(
          "Flink cannot work in %s, whose name has a colon, comma or backslash. Set GALE_DIR to another folder."
              .formatted(directory.galeDir()));
    }
  }

  private void launch(DaemonCommands daemons, Processes processes, @Nullable ClusterPlan unstopped)
      throws IOException {
    AutoCloseable undo =
        () -> {
          processes.endAll();
          if (unstopped == null) {
            ClusterStop.removeFiles(directory);
          } else {
            unstopped.write(directory); // The next start must not take over options that failed.
          }
        };
    try (var unused = UndoOnExit.whileStarting("the cluster", undo)) {
      Files.createDirectories(directory.logs());
      for (String name : processes.names()) {
        Files.deleteIfExists(directory.console(name));
      }
      startSupervisor(daemons, processes);
      awaitReady(processes);
      ClusterDirectory.replace(directory.clientSettings(), clientSettings(processes.plan()));
    } catch (IOException | RuntimeException e) {
      IOUtils.closeQuietly(undo);
      throw e;
    }
  }

  private void startSupervisor(DaemonCommands daemons, Processes processes) throws IOException {
    List<String> command = new ArrayList<>(List.of("bash", "-c", DETACH, "gale"));
    command.add(directory.console(Processes.SUPERVISOR).toString());
    command.addAll(daemons.supervisor());
    ProcessBuilder shell =
        new ProcessBuilder(command)
            .directory(directory.root().toFile())
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    shell
        .environment()
        .computeIfPresent(
            "STORM_CONF_DIR",
            (name, folder) ->
                folder.isEmpty() ? folder : Path.of(folder).toAbsolutePath().toString());
    String pid = new String(shell.start().getInputStream().readAllBytes(), UTF_8).strip();
    processes.record(Processes.SUPERVISOR, Long.parseLong(pid));
  }

  private void awaitReady(Processes processes) throws IOException {
    Map<String, Long> firstPids = new HashMap<>();
    ClusterStatus.Probe probe = new ClusterStatus.Probe(processes.plan());
    for (Deadline deadline = FlinkCalls.deadline(TIMEOUT);
        !deadline.hasPassed();
        deadline.pause()) {
      for (String name : processes.names()) {
        processes.recordedPid(name).ifPresent(pid -> firstPids.putIfAbsent(name, pid));
        Long pid = firstPids.get(name);
        if (pid != null && ProcessHandle.of(pid).isEmpty()) {
          throw new RefusedException(
              "The cluster's %s did not start: %s%nIts logs are in %s"
                  .formatted(name, lastWordsOf(name), directory.logs()));
        }
      }
      if (probe.takesSubmissions()) {
        return;
      }
    }
    throw new RefusedException(
        "The cluster was not ready in %d s. Its logs are in %s"
            .formatted(TIMEOUT.toSeconds(), directory.logs()));
  }

  /** What a process printed, or else the last error that it logged. */
  private String lastWordsOf(String name) throws IOException {
    String printed = textOf(directory.console(name)).replaceAll("(?m)^WARNING.*\n", "").strip();
    if (!printed.isEmpty()) {
      return Causes.rootOf(printed).replaceFirst("^gale: ", "");
    }
    String log = textOf(directory.logs().resolve(name + ".log"));
    int error = log.lastIndexOf(" ERROR ");
    return error < 0 ? "it gave no reason." : Causes.rootOf(log.substring(error + 1));
  }

  private static String textOf(Path file) throws IOException {
    return Files.exists(file) ? new String(Files.readAllBytes(file), UTF_8) : "";
  }

  private static String clientSettings(ClusterPlan plan) {
    String server =
        """
        # Written by 'gale cluster start', and removed by 'gale cluster stop'.
        gale.target: server
        nimbus.seeds: ["%s"]
        nimbus.thrift.port: %d
        """
            .formatted(ClusterPlan.LOOPBACK, plan.ports().server());
    ClusterPlan.DrpcPorts drpc = plan.ports().drpc();
    return drpc == null
        ? server
        : server
            + """
            drpc.servers: ["%s"]
            drpc.port: %d
            drpc.invocations.port: %d
            """
                .formatted(ClusterPlan.LOOPBACK, drpc.callers(), drpc.topologies());
  }
}
