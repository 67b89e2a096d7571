package dev.gale.runtime;

import dev.gale.loader.UserThreads;
import java.util.Objects;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * What {@code getSharedExecutor} returns. A task works for whoever handed it in, as a thread of
 * theirs would, so one that throws or exits restarts that executor and not the worker.
 */
final class SharedPool extends ThreadPoolExecutor {
  SharedPool(int size, ThreadFactory threads) {
    super(size, size, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), threads);
  }

  @Override
  public void execute(Runnable task) {
    super.execute(UserThreads.forCurrentOwner(Objects.requireNonNull(task)));
  }
}
