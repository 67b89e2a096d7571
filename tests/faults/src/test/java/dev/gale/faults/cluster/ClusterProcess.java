package dev.gale.faults.cluster;

import java.io.IOException;
import java.time.Duration;

/** A process of a cluster that the suite has started. */
public record ClusterProcess(ProcessHandle process) {
  public static ClusterProcess of(long pid) {
    return new ClusterProcess(
        ProcessHandle.of(pid)
            .orElseThrow(() -> new AssertionError("Process " + pid + " has ended by itself")));
  }

  public void kill() {
    process.destroyForcibly();
    process.onExit().join();
  }

  public void freeze(Duration time) throws IOException, InterruptedException {
    signal("STOP");
    try {
      Thread.sleep(time.toMillis());
    } finally {
      if (process.isAlive()) { // Storm's supervisor kills a worker that stays silent.
        signal("CONT");
      }
    }
  }

  private void signal(String name) throws IOException, InterruptedException {
    Shell.run("kill -%s %d".formatted(name, process.pid()));
  }
}
