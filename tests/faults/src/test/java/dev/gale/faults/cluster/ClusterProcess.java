package dev.gale.faults.cluster;

import dev.gale.bench.process.Await;
import dev.gale.support.Build;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A process of a cluster that the suite has started. */
public record ClusterProcess(ProcessHandle process) {
  public static ClusterProcess of(long pid) {
    return new ClusterProcess(
        ProcessHandle.of(pid)
            .orElseThrow(() -> new AssertionError("Process " + pid + " has ended by itself")));
  }

  /** The parent first. */
  List<ProcessHandle> ancestors() {
    return Stream.iterate(process.parent(), Optional::isPresent, it -> it.orElseThrow().parent())
        .map(Optional::orElseThrow)
        .toList();
  }

  /** One that has ended but is not yet reaped has no command. */
  public boolean runs() {
    return process.isAlive() && process.info().command().isPresent();
  }

  public void awaitEnd() throws IOException, InterruptedException {
    Await.until("the end of process " + process.pid(), Build.DEADLINE, () -> !runs());
  }

  /** Returns once all that it had started have ended too, which they must do by themselves. */
  public void kill() throws IOException, InterruptedException {
    List<ProcessHandle> started = process.descendants().toList();
    process.destroyForcibly();
    process.onExit().join();
    for (ProcessHandle each : started) {
      new ClusterProcess(each).awaitEnd();
    }
  }

  public void freeze(Duration time) throws IOException, InterruptedException {
    signal("STOP");
    try {
      Thread.sleep(time.toMillis());
    } finally {
      if (process.isAlive()) { // A worker that stays silent is killed.
        signal("CONT");
      }
    }
  }

  public void signal(String name) throws IOException, InterruptedException {
    Shell.run("kill -%s %d".formatted(name, process.pid()));
  }
}
