package dev.gale.runtime.shell;

import dev.gale.loader.UserThreads;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.storm.Config;
import org.apache.storm.generated.ComponentObject;
import org.apache.storm.shade.com.google.common.util.concurrent.Uninterruptibles;
import org.apache.storm.task.WorkerTopologyContext;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * The shell spouts and bolts of one life of an executor. Storm's classes count on the end of their
 * JVM, and on a supervisor, to clear up after them; this does it in a JVM that lives on.
 * Thread-safe.
 */
public final class Shells {
  /** Short, since a frozen spout's executor is stuck until its child is gone. */
  private static final Duration GRACE_AFTER_CRASH = Duration.ofSeconds(1);

  private final UserThreads.Owner owner;
  private final WorkerTopologyContext worker;
  private final List<Shell> shells = new CopyOnWriteArrayList<>();
  private volatile @Nullable Reaper reaper;
  private boolean isOver;

  public Shells(UserThreads.Owner owner, WorkerTopologyContext worker) {
    this.owner = owner;
    this.worker = worker;
  }

  /** Unpacks a component as Storm does, and adopts the shells that it is made of. */
  public Object unpack(ComponentObject form) {
    return ShellFinder.mayFindAnyIn(form)
        ? ShellFinder.read(form.get_serialized_java(), this::adopt)
        : Utils.getSetComponentObject(form);
  }

  /** Takes charge of {@code component} if it is a shell. It must not have opened yet. */
  public <T> T adopt(T component) {
    Shell.of(component).ifPresent(this::add);
    return component;
  }

  private synchronized void add(Shell shell) {
    if (isOver) {
      throw new IllegalStateException("The executor has stopped, so it starts no child process");
    }
    if (reaper == null && Reaper.isSupported()) {
      reaper = Reaper.start();
    }
    if (reaper != null) {
      reaper.watch(shell, new File(worker.getCodeDir()));
    }
    shells.add(shell);
  }

  /** For while an emit waits: a child whose messages nobody reads is not frozen. */
  public void excuseSilence() {
    for (Shell shell : shells) {
      shell.heardFromChild();
    }
  }

  /**
   * Call with every error that a collector is given. A shell that gives up reports why and then
   * exits the JVM; this crashes its executor instead, with that reason, and does not return.
   */
  public void interceptDeath(Throwable reported) {
    if (Shell.isDyingOnThisThread()) {
      String details =
          shells.stream().flatMap(s -> s.failureMessage().stream()).findFirst().orElse("");
      Death death = new Death(details, reported);
      owner.threadDied(death);
      throw death;
    }
  }

  /** An error, so that a collector's wrapper cannot catch it by accident. */
  private static final class Death extends Error {
    Death(String details, Throwable cause) {
      super("The child process died, froze or broke the protocol. " + details.strip(), cause);
    }
  }

  /** Returns {@code crash}, reworded if Storm has buried the name of a missing program in it. */
  public Throwable explain(Throwable crash) {
    if (!shells.isEmpty()
        && crash.getCause() instanceof IOException launch
        && String.valueOf(launch.getMessage()).startsWith("Cannot run program")) {
      return new IllegalStateException(
          launch.getMessage()
              + ". Put it on the worker's PATH. A script in resources/ needs its interpreter named.",
          crash);
    }
    return crash;
  }

  /** After a crash, frees the threads that are blocked on a child's pipe. Returns at once. */
  public void abandon() {
    if (closeAndHasAny()) {
      ProcessFamily family = family();
      family.terminate();
      inBackground(() -> family.killAfter(GRACE_AFTER_CRASH));
    }
  }

  /**
   * Runs the components' own cleanup, and ends whatever processes and threads that leaves. The
   * cleanup may itself hang on a frozen child, so the killing is on another thread.
   */
  public void endAfter(Runnable cleanup) {
    if (!closeAndHasAny()) {
      cleanup.run();
      return;
    }
    ProcessFamily family = family(); // Now, while the children still lead to theirs.
    Thread killer = inBackground(() -> finish(family));
    try {
      cleanup.run();
    } finally {
      family.terminate();
      Uninterruptibles.joinUninterruptibly(killer);
    }
  }

  private void finish(ProcessFamily family) {
    int workerWait =
        ObjectReader.getInt(worker.getConf().get(Config.SUPERVISOR_WORKER_SHUTDOWN_SLEEP_SECS));
    // The kill must come while the worker still waits for its cleanups.
    family.killAfter(Duration.ofSeconds(workerWait).multipliedBy(2).dividedBy(3));
    shells.forEach(Shell::stopThreads);
    if (reaper != null) {
      reaper.sweep();
    }
    new PidFiles(Path.of(worker.getPIDDir())).forgetTheDead();
    HeartbeatHooks.remove();
  }

  private synchronized boolean closeAndHasAny() {
    isOver = true;
    shells.forEach(Shell::forbidLaunch);
    return !shells.isEmpty();
  }

  private ProcessFamily family() {
    return ProcessFamily.of(shells.stream().flatMap(shell -> shell.child().stream()).toList());
  }

  private static Thread inBackground(Runnable body) {
    Thread thread = new Thread(body, Thread.currentThread().getName() + "-end-children");
    thread.setDaemon(true);
    thread.start();
    return thread;
  }
}
