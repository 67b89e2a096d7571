package dev.gale.flink.task;

import dev.gale.flink.control.Messages;
import dev.gale.flink.control.VertexName;
import java.io.File;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.state.rocksdb.RocksDBOptions;

/** Flink tells nothing of a restore until it ends, so this watches RocksDB's folder grow. */
final class RestoreMeter {
  private static final long PERIOD_MILLIS = Duration.ofSeconds(2).toMillis();

  private final WorkerSlot slot;
  private final Set<File> parents;
  private final String folderPattern;
  private volatile boolean isStopped;

  RestoreMeter(Environment environment, WorkerSlot slot) {
    this.slot = slot;
    TaskInfo task = environment.getTaskInfo();
    parents = parentsIn(environment);
    folderPattern =
        "job_%s_op_.*_%d_%d_+uuid_.*"
            .formatted(
                environment.getJobID(),
                task.getIndexOfThisSubtask() + 1,
                task.getNumberOfParallelSubtasks());
  }

  /** Wherever Flink may put it. A worker that told nothing would look stalled beside the others. */
  private static Set<File> parentsIn(Environment environment) {
    var taskManager = environment.getTaskManagerInfo();
    Stream<File> configured =
        Stream.of(taskManager.getConfiguration(), environment.getJobConfiguration())
            .flatMap(options -> options.getOptional(RocksDBOptions.LOCAL_DIRECTORIES).stream())
            .flatMap(list -> Stream.of(list.split(",|" + File.pathSeparator, -1)))
            .map(File::new);
    return Stream.concat(Stream.of(taskManager.getTmpWorkingDirectory()), configured)
        .collect(Collectors.toSet());
  }

  /** On the JVM's timer, as the restore keeps the task's thread. */
  void start() {
    CompletableFuture.delayedExecutor(PERIOD_MILLIS, TimeUnit.MILLISECONDS)
        .execute(
            () -> {
              if (!isStopped) {
                report();
                start();
              }
            });
  }

  void stop() {
    isStopped = true;
  }

  /** The sum, since a larger folder that an earlier attempt has left would hide the growth. */
  private void report() {
    if (slot.find(VertexName.HEAD) instanceof HeadOperator head) {
      parents.stream()
          .flatMap(RestoreMeter::filesIn)
          .filter(folder -> folder.getName().matches(folderPattern))
          .mapToLong(RestoreMeter::sizeOf)
          .reduce(Long::sum)
          .ifPresent(bytes -> head.tell(new Messages.Restoring(Math.max(1, bytes))));
    }
  }

  /** Files come and go meanwhile, which would fail {@code Files.walk}. */
  private static long sizeOf(File file) {
    return file.isDirectory() ? filesIn(file).mapToLong(RestoreMeter::sizeOf).sum() : file.length();
  }

  private static Stream<File> filesIn(File folder) {
    File[] files = folder.listFiles();
    return files == null ? Stream.empty() : Stream.of(files);
  }
}
