package dev.gale.cli.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.apache.flink.util.FileUtils;

/** The process that starts a cluster's daemons, and starts each again when it dies. */
public final class Supervisor {
  /** A daemon that lived this long is started again at once. */
  private static final Duration HEALTHY_LIFE = Duration.ofSeconds(10);

  private static final long LONGEST_PAUSE_SECONDS = 30;

  private final ClusterDirectory directory;
  private final Processes processes;
  private boolean isStopping;

  private Supervisor(ClusterDirectory directory, ClusterPlan plan) {
    this.directory = directory;
    processes = new Processes(directory, plan);
  }

  /** Takes $GALE_DIR. */
  public static void main(String[] args) {
    ClusterDirectory directory = new ClusterDirectory(Path.of(args[0]));
    ClusterPlan plan = ClusterPlan.read(directory).orElseThrow();
    Supervisor supervisor = new Supervisor(directory, plan);
    Runtime.getRuntime().addShutdownHook(new Thread(supervisor::stop));
    for (ClusterPlan.Daemon daemon : plan.daemons()) {
      new Thread(() -> supervisor.keepRunning(daemon), daemon.name()).start();
    }
  }

  private void keepRunning(ClusterPlan.Daemon daemon) {
    long pauseSeconds = 0;
    try {
      while (true) {
        long started = System.nanoTime();
        try {
          Optional<Process> process = start(daemon);
          if (process.isEmpty()) {
            return;
          }
          say(daemon.name() + " exited with status " + process.get().waitFor());
        } catch (IOException e) {
          say(daemon.name() + " could not be started: " + e);
        }
        boolean wasHealthy = System.nanoTime() - started > HEALTHY_LIFE.toNanos();
        pauseSeconds = wasHealthy ? 0 : Math.min(LONGEST_PAUSE_SECONDS, 2 * pauseSeconds + 1);
        Thread.sleep(Duration.ofSeconds(pauseSeconds).toMillis());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Starts nothing once the cluster is stopping. */
  private synchronized Optional<Process> start(ClusterPlan.Daemon daemon) throws IOException {
    if (isStopping) {
      return Optional.empty();
    }
    if (daemon.name().equals("jobmanager")) {
      JobResults.deleteDamaged(directory.recovery())
          .forEach(file -> say("deleted " + file + ", which was damaged"));
    }
    Path work = directory.work().resolve(daemon.name());
    FileUtils.deleteDirectory(work.toFile()); // A killed process leaves its files behind.
    Files.createDirectories(work.resolve(DaemonCommands.TEMPORARY_FOLDER));
    Process process =
        new ProcessBuilder(daemon.command())
            .directory(work.toFile())
            .redirectErrorStream(true)
            .redirectOutput(
                ProcessBuilder.Redirect.appendTo(directory.console(daemon.name()).toFile()))
            .start();
    try {
      processes.record(daemon.name(), process.pid());
      process.getOutputStream().close();
    } catch (IOException e) {
      process.destroyForcibly(); // Nothing could find it to stop it.
      throw e;
    }
    say(daemon.name() + " started as process " + process.pid());
    return Optional.of(process);
  }

  private synchronized void stop() {
    isStopping = true;
    processes.endDaemons();
  }

  private static void say(String news) {
    System.out.println(Instant.now() + " " + news);
  }
}
