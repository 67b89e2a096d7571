package dev.gale.bench.engine;

import dev.gale.bench.process.ChildProcess;
import dev.gale.bench.topology.Case;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Something that runs Storm jars, one submission at a time. Closed, it uses no CPU. */
public interface Engine extends AutoCloseable {
  List<Contender> contenders();

  /** Starts a topology, with the engine's files for it under {@code directory}. */
  RunningTopology submit(Submission submission, Map<String, Object> settings, Path directory)
      throws IOException, InterruptedException;

  /** Called once the figures are taken, while the topology in {@code directory} still runs. */
  default void afterWindow(Path directory) throws IOException, InterruptedException {}

  /** How many more tasks it runs than a topology asks for. */
  default int addedTasks(Case benchmarkCase) {
    return 0;
  }

  @Override
  void close();

  /** A submitted topology, whose tasks may not have started yet. */
  interface RunningTopology {
    /** One that has this process to itself. */
    static RunningTopology in(ChildProcess process) {
      return new RunningTopology() {
        @Override
        public void requireAlive() {
          process.requireAlive();
        }

        @Override
        public void kill() {
          process.close();
        }
      };
    }

    /** Throws if a process that the topology needs has exited. */
    void requireAlive();

    /** Returns once the topology's workers are gone. */
    void kill() throws IOException, InterruptedException;
  }
}
