package dev.gale.flink.job;

import dev.gale.bridge.ClusterException;
import org.apache.flink.util.ShutdownHookUtil;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes back half-done work if the process is told to end, as by Ctrl-C, before this is closed. */
public final class UndoOnExit implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(UndoOnExit.class);

  private final String subject;
  private final Thread hook;

  private UndoOnExit(String subject, Thread hook) {
    this.subject = subject;
    this.hook = hook;
  }

  /**
   * {@code undo} runs while the thread that does the work goes on.
   *
   * @throws ClusterException if the process is ending already, so that nothing could be undone
   */
  public static UndoOnExit whileStarting(String subject, AutoCloseable undo) {
    Thread hook = ShutdownHookUtil.addShutdownHook(undo, subject, LOG);
    if (hook == null) {
      throw new ClusterException(
          "This process is ending, and does not start " + subject + ".", null);
    }
    return new UndoOnExit(subject, hook);
  }

  @Override
  public void close() {
    ShutdownHookUtil.removeShutdownHook(hook, subject, LOG);
  }
}
