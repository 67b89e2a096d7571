package dev.gale.flink.task;

import dev.gale.flink.control.Messages;
import dev.gale.flink.control.VertexName;
import java.io.File;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.runtime.execution.Environment;

/** Flink tells nothing of a restore until it ends, so this watches RocksDB's folder grow. */
final class RestoreMeter {
  private static final long PERIOD_MILLIS = Duration.ofSeconds(2).toMillis();

  private final WorkerSlot slot;
  private final File parent;
  private final String folderPattern;
  private volatile boolean isStopped;

  RestoreMeter(Environment environment, WorkerSlot slot) {
    this.slot = slot;
    TaskInfo task = environment.getTaskInfo();
    parent = environment.getTaskManagerInfo().getTmpWorkingDirectory();
    folderPattern =
        "job_%s_op_.*_%d_%d_+uuid_.*"
            .formatted(
                environment.getJobID(),
                task.getIndexOfThisSubtask() + 1,
                task.getNumberOfParallelSubtasks());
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

  /** It tells nothing if Flink's options have put RocksDB elsewhere. */
  private void report() {
    if (slot.find(VertexName.HEAD) instanceof HeadOperator head) {
      filesIn(parent)
          .filter(folder -> folder.getName().matches(folderPattern))
          .mapToLong(RestoreMeter::sizeOf)
          .max()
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
