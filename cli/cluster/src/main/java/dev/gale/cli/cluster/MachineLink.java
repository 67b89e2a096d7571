package dev.gale.cli.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gale.cli.cluster.ClusterPlan.Daemon;
import dev.gale.cli.cluster.machines.MachineRecords;
import dev.gale.cli.cluster.machines.MachineRecords.Answer;
import dev.gale.cli.cluster.machines.MachineRecords.Report;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.jspecify.annotations.Nullable;

/**
 * A supervisor's link to the other machines: it reports on this one, and learns whether to drain or
 * restart it. It has threads of its own, so a storage that hangs holds up no daemon's restart.
 */
final class MachineLink implements AutoCloseable {
  private static final long POLL_SECONDS = 2;
  private static final long LEAVE_SECONDS = 10;

  private final ClusterDirectory directory;
  private final MachineRecords records;
  private final String host;
  private final ScheduledExecutorService threads =
      Executors.newScheduledThreadPool(2, new ExecutorThreadFactory("gale-machine-link"));
  private volatile boolean isDrained;
  private volatile @Nullable String lastFailure;
  private @Nullable Report lastReport;

  @SuppressWarnings("FutureReturnValueIgnored") // The steps throw nothing.
  MachineLink(ClusterDirectory directory, ClusterPlan plan) throws IOException {
    this.directory = directory;
    records = plan.machines(directory);
    host = plan.host();
    isDrained = records.isDrained(host);
    var stale = records.takeRestartRequest(host);
    stale.ifPresent(request -> Supervisor.say("A restart was asked for, which this start is."));
    for (Step step : List.<Step>of(this::exchangeNews, this::restartIfAsked)) {
      threads.scheduleWithFixedDelay(() -> attempt(step), 1, POLL_SECONDS, TimeUnit.SECONDS);
    }
  }

  boolean wants(Daemon daemon) {
    return !(isDrained && daemon.runsWorkers());
  }

  private interface Step {
    void run() throws IOException;
  }

  private void attempt(Step step) {
    try {
      step.run();
    } catch (IOException | RuntimeException e) {
      if (!threads.isShutdown() && !e.toString().equals(lastFailure)) {
        Supervisor.say("Cannot use the storage, and so looks silent to the others: " + e);
      }
      lastFailure = e.toString();
    }
  }

  private void exchangeNews() throws IOException {
    if (records.isDrained(host) != isDrained) {
      isDrained = records.isDrained(host);
      Supervisor.say(isDrained ? "This machine is drained." : "This machine takes workers again.");
    }
    ClusterPlan plan = ClusterPlan.read(directory).orElseThrow();
    Processes processes = new Processes(directory, plan);
    List<String> faults =
        plan.daemons().stream()
            .filter(daemon -> wants(daemon) && processes.find(daemon.name()).isEmpty())
            .map(daemon -> daemon.name() + " is down")
            .toList();
    List<String> taskManagers = plan.taskManagerIds(isDrained);
    boolean isEmpty =
        isDrained
            && plan.daemons().stream()
                .noneMatch(it -> it.runsWorkers() && processes.find(it.name()).isPresent());
    long now = Instant.now().toEpochMilli();
    if (lastReport == null
        || !lastReport.faults().equals(faults)
        || lastReport.isDrained() != isEmpty
        || !lastReport.taskManagers().equals(taskManagers)
        || now - lastReport.atMillis() >= MachineRecords.REPORT_PERIOD.toMillis()) {
      boolean isApart = faults.isEmpty() && !ClusterProbe.isZooKeeperInQuorum(plan);
      Report report =
          new Report(
              now, isEmpty, taskManagers, isApart ? List.of("zookeeper is in no quorum") : faults);
      records.report(host, report);
      lastReport = report;
    }
  }

  /** By the command that started this process, behind which a newer Gale may be by now. */
  private void restartIfAsked() throws IOException {
    Optional<String> request = records.takeRestartRequest(host);
    if (request.isEmpty()) {
      return;
    }
    Supervisor.say("Another machine has asked for a restart.");
    ProcessBuilder command =
        new ProcessBuilder(
                System.getProperty("gale.command"), "cluster", "restart", "--this-machine")
            .redirectErrorStream(true);
    Answer answer;
    try {
      Process restart = command.start();
      String output = new String(restart.getInputStream().readAllBytes(), UTF_8).strip();
      answer = new Answer(request.get(), restart.onExit().join().exitValue() == 0, output);
    } catch (IOException e) {
      answer = new Answer(request.get(), false, e.toString());
    }
    records.answer(host, answer);
  }

  @Override
  public void close() throws IOException {
    threads.shutdown();
    try {
      if (threads.awaitTermination(LEAVE_SECONDS, TimeUnit.SECONDS)) {
        records.leave(host);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
