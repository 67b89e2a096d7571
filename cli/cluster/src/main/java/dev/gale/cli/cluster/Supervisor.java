package dev.gale.cli.cluster;

import dev.gale.bridge.RefusedException;
import dev.gale.cli.cluster.ClusterPlan.Daemon;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.apache.flink.util.FileUtils;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the daemons of the stored plan running. It takes over those that it finds, so a supervisor
 * can be replaced while they run.
 */
public final class Supervisor {
  /** A daemon that lived this long is started again at once. */
  private static final Duration HEALTHY_LIFE = Duration.ofSeconds(10);

  private static final long LONGEST_PAUSE_SECONDS = 30;
  private static final long PERIOD_MILLIS = 250;

  /** One daemon's latest start. */
  private static final class Life {
    @Nullable Process child;
    long startedNanos;
    long nextStartNanos = System.nanoTime();
    long pauseSeconds;
  }

  private final ClusterDirectory directory;
  private final Predicate<Daemon> isWanted;
  private final Map<String, Life> lives = new HashMap<>();
  private volatile Processes processes;
  private long planModified;
  private boolean isStopping;

  /** It ends a daemon, and starts none, for as long as that is not wanted. */
  Supervisor(ClusterDirectory directory, ClusterPlan plan, Predicate<Daemon> isWanted) {
    this.directory = directory;
    this.isWanted = isWanted;
    processes = new Processes(directory, plan);
  }

  /** Takes $GALE_DIR. */
  public static void main(String[] args) throws InterruptedException {
    ClusterDirectory directory = new ClusterDirectory(Path.of(args[0]));
    Supervisor supervisor =
        new Supervisor(directory, ClusterPlan.read(directory).orElseThrow(), daemon -> true);
    Runtime.getRuntime().addShutdownHook(new Thread(supervisor::stop));
    supervisor.run();
  }

  /** Returns once {@link #stop} has. */
  void run() throws InterruptedException {
    while (check()) {
      Thread.sleep(PERIOD_MILLIS);
    }
  }

  synchronized void stop() {
    isStopping = true;
    processes.endDaemons();
  }

  private synchronized boolean check() {
    if (isStopping) {
      return false;
    }
    readChangedPlan();
    for (Daemon daemon : processes.plan().daemons()) {
      Life life = lives.computeIfAbsent(daemon.name(), name -> new Life());
      if (!isWanted.test(daemon)) {
        processes.end(daemon.name());
        lives.remove(daemon.name());
      } else if (!runs(daemon.name(), life) && System.nanoTime() - life.nextStartNanos >= 0) {
        tryStart(daemon, life);
      }
    }
    return true;
  }

  /** Returns whether it had changed. */
  private boolean readChangedPlan() {
    long modified = directory.plan().toFile().lastModified();
    if (modified == planModified) {
      return false;
    }
    planModified = modified;
    try {
      ClusterPlan.read(directory).ifPresent(plan -> processes = new Processes(directory, plan));
      lives.clear(); // The new plan may have cured what made a daemon wait.
    } catch (RefusedException e) {
      say(e.getMessage() + " The last plan stays in force.");
    }
    return true;
  }

  private boolean runs(String name, Life life) {
    Process child = life.child;
    if (child == null) {
      return processes.find(name).isPresent();
    }
    if (child.isAlive()) {
      return true;
    }
    life.child = null;
    boolean wasHealthy = System.nanoTime() - life.startedNanos > HEALTHY_LIFE.toNanos();
    say(
        "%s exited with status %d%s"
            .formatted(
                name, child.exitValue(), wasHealthy ? "" : ": " + processes.lastWordsOf(name)));
    pause(life, wasHealthy);
    return false;
  }

  private static void pause(Life life, boolean wasHealthy) {
    life.pauseSeconds = wasHealthy ? 0 : Math.min(LONGEST_PAUSE_SECONDS, 2 * life.pauseSeconds + 1);
    life.nextStartNanos = System.nanoTime() + TimeUnit.SECONDS.toNanos(life.pauseSeconds);
  }

  private void tryStart(Daemon daemon, Life life) {
    try (FileChannel starts = directory.startsLock()) {
      // A restart holds the lock while it ends the daemons and changes the plan.
      if (starts.tryLock() != null && !readChangedPlan()) {
        life.startedNanos = System.nanoTime();
        life.child = start(daemon);
      }
    } catch (IOException e) {
      say(daemon.name() + " could not be started: " + e);
      pause(life, /* wasHealthy= */ false);
    }
  }

  private Process start(Daemon daemon) throws IOException {
    if (daemon.name().equals(DaemonCommands.JOB_MANAGER)) {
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
    return process;
  }

  static void say(String news) {
    System.out.println(Instant.now() + " " + news);
  }
}
