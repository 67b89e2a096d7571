package dev.gale.faults.cluster;

import dev.gale.support.Build;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;

/** A {@code gale cluster} with two TaskManagers. Close it even if its start throws. */
public final class OnOneMachine extends OnGale implements AutoCloseable {
  private static final int TASK_MANAGERS = 2;

  private final Path galeDir;

  public OnOneMachine(Path folder) throws IOException {
    super(folder);
    galeDir = folder.resolve("gale");
  }

  public void start() throws IOException, InterruptedException {
    expect(
        0,
        "cluster",
        "start",
        "--taskmanagers=" + TASK_MANAGERS,
        "--port=0",
        "--flink-port=0",
        "-Dexecution.checkpointing.dir=file:" + checkpoints().path(),
        "-Denv.java.opts.all=" + Build.QUICK_START);
  }

  @Override
  ProcessBuilder command(List<String> arguments) {
    return gale(galeDir, arguments);
  }

  @Override
  Path clientYaml() {
    return galeDir.resolve("cluster/client.yaml");
  }

  @Override
  List<Path> galeDirs() {
    return List.of(galeDir);
  }

  @Override
  public ClusterProcess master() throws IOException {
    return daemon(galeDir, "jobmanager");
  }

  @Override
  public ClusterProcess anyTaskManager(Random random) throws IOException {
    return daemon(galeDir, "taskmanager-" + (1 + random.nextInt(TASK_MANAGERS)));
  }

  @Override
  public boolean isWhole() throws IOException, InterruptedException {
    return run("cluster", "status").status() == 0;
  }

  @Override
  public void close() throws IOException, InterruptedException {
    expect(0, "cluster", "stop");
  }
}
