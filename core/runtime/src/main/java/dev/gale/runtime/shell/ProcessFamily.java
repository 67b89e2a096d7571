package dev.gale.runtime.shell;

import dev.gale.bridge.Deadline;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Some processes and all that descend from them. A handle never signals a reused id. */
record ProcessFamily(List<ProcessHandle> members) {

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
    Deadline.after(grace, "child processes")
        .awaitUninterruptibly(() -> members.stream().noneMatch(ProcessHandle::isAlive));
    of(members).members.forEach(ProcessHandle::destroyForcibly);
  }
}
