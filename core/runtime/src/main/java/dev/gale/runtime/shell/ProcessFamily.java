package dev.gale.runtime.shell;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.apache.storm.shade.com.google.common.util.concurrent.Uninterruptibles;

/** Some processes and all that descend from them. A handle never signals a reused id. */
record ProcessFamily(List<ProcessHandle> members) {
  private static final Duration POLL = Duration.ofMillis(10);

  static ProcessFamily of(List<ProcessHandle> parents) {
    return new ProcessFamily(
        parents.stream()
            .filter(ProcessHandle::isAlive)
            .flatMap(parent -> Stream.concat(Stream.of(parent), parent.descendants()))
            .distinct()
            .toList());
  }

  /** Sends SIGTERM. */
  void terminate() {
    members.forEach(ProcessHandle::destroy);
  }

  /** Waits for all to end, and sends SIGKILL to those that do not, and to their latest children. */
  void killAfter(Duration grace) {
    long deadline = System.nanoTime() + grace.toNanos();
    while (members.stream().anyMatch(ProcessHandle::isAlive) && System.nanoTime() - deadline < 0) {
      Uninterruptibles.sleepUninterruptibly(POLL);
    }
    of(members).members.forEach(ProcessHandle::destroyForcibly);
  }
}
