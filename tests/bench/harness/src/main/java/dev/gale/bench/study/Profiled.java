package dev.gale.bench.study;

import dev.gale.bench.engine.GaleCluster;
import dev.gale.bench.engine.Submission;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Runs {@code gale profile} after the window, and has it write its advice to a file. */
record Profiled(GaleCluster cluster, Path advice) implements Variant {
  @Override
  public RunningTopology submit(Submission submission, Map<String, Object> settings, Path directory)
      throws IOException, InterruptedException {
    return cluster.submit(submission, settings, directory);
  }

  @Override
  public void afterWindow(Path directory) throws IOException, InterruptedException {
    String name = directory.getFileName().toString();
    cluster.run(
        "gale-profile",
        directory,
        List.of("profile", name, "--seconds=5", "--write-override", advice.toString()));
  }
}
