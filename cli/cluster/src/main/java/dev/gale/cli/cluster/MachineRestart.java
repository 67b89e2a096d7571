package dev.gale.cli.cluster;

import dev.gale.bridge.RefusedException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Starts this machine's daemons anew, on this Gale and today's storm.yaml. Flink keeps the jobs.
 */
record MachineRestart(ClusterDirectory directory, StartOptions options, Consumer<String> progress) {

  /** The caller holds the cluster's lock. If the new daemons fail, the old ones come back. */
  ClusterPlan run(ClusterPlan before) throws IOException {
    Map<Path, byte[]> confBefore = readConf();
    ClusterPlan plan;
    try {
      plan = new ClusterPlanner(directory, progress).prepare(options, before, true);
      if (!plan.host().equals(before.host())) {
        throw new RefusedException(
            "A restart cannot rename this machine from %s to %s. Stop it, and run it anew."
                .formatted(before.host(), plan.host()));
      }
    } catch (IOException | RuntimeException e) {
      writeConf(confBefore);
      throw e;
    }
    boolean isDetached = !new Processes(directory, before).hasForegroundSupervisor();
    progress.accept("Restarting the daemons on " + plan.host());
    try {
      change(before, plan, Map.of(), isDetached);
    } catch (RefusedException failure) {
      progress.accept("Going back to the earlier daemons");
      String outcome = "The earlier daemons run again.";
      try {
        change(plan, before, confBefore, isDetached);
      } catch (RefusedException again) {
        // The server reads storm.yaml itself, whichever plan it is started by.
        outcome = "Going back failed too. The supervisor keeps trying. " + again.getMessage();
      }
      throw new RefusedException(failure.getMessage() + "\n" + outcome, failure);
    }
    return plan;
  }

  private void change(ClusterPlan from, ClusterPlan to, Map<Path, byte[]> conf, boolean isDetached)
      throws IOException {
    Processes old = new Processes(directory, from);
    Processes next = new Processes(directory, to);
    try (FileChannel starts = directory.startsLock();
        var unused = starts.lock()) {
      old.killDetachedSupervisor(); // It would go on running the earlier Gale.
      old.endDaemons();
      writeConf(conf);
      to.write(directory);
      next.forgetEnded();
    }
    if (isDetached) {
      new DetachedSupervisor(directory).start(to);
    }
    to.publish(directory);
    new Readiness(next).await();
  }

  private Map<Path, byte[]> readConf() throws IOException {
    Map<Path, byte[]> conf = new HashMap<>();
    try (Stream<Path> files = Files.list(directory.conf())) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        conf.put(file, Files.readAllBytes(file));
      }
    }
    return conf;
  }

  private static void writeConf(Map<Path, byte[]> conf) throws IOException {
    for (var file : conf.entrySet()) {
      Files.write(file.getKey(), file.getValue());
    }
  }
}
