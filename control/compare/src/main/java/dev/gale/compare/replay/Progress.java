package dev.gale.compare.replay;

import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import org.apache.storm.task.TopologyContext;
import org.jspecify.annotations.Nullable;

/** What the tasks of this process share with its main thread. */
final class Progress {
  static final Progress OF_PROCESS = new Progress();

  /** Under load. Old Storms have no back pressure. */
  private static final int MAX_UNDER_WAY = 5000;

  private static final int MAX_UNANSWERED = 50_000;

  /** Acks may be slow on a busy machine, but a window holds some for good. */
  private static final Duration LATE_ACKS = Duration.ofSeconds(8);

  final Queue<Event> events = new ConcurrentLinkedQueue<>();
  final List<Sample> samples = new CopyOnWriteArrayList<>();
  final LongAdder spoutTuples = new LongAdder();

  final LongAdder toReplay = new LongAdder();

  /** The spouts' tuples that have been neither acked nor failed. */
  final LongAdder unanswered = new LongAdder();

  /** The tuples that have been sent to a task, and not executed yet. */
  final LongAdder underWay = new LongAdder();

  /** Whether the comparison is over, and the sample is being repeated. */
  volatile boolean isUnderLoad;

  private final Set<Integer> openedTasks = ConcurrentHashMap.newKeySet();
  private final AtomicReference<@Nullable String> failure = new AtomicReference<>();
  private volatile long spoutsBusyAt = System.nanoTime();

  void opened(TopologyContext task) {
    if (!openedTasks.add(task.getThisTaskId())) {
      fail("'" + task.getThisComponentId() + "' crashed.");
    }
  }

  void noteSpoutsBusy() {
    spoutsBusyAt = System.nanoTime();
  }

  boolean hasSettled(Duration quiet) {
    Duration wait = unanswered.sum() > 0 ? quiet.plus(LATE_ACKS) : quiet;
    return spoutTuples.sum() >= toReplay.sum()
        && underWay.sum() <= 0
        && System.nanoTime() - spoutsBusyAt > wait.toNanos();
  }

  boolean hasRoom() {
    return underWay.sum() < MAX_UNDER_WAY && unanswered.sum() < MAX_UNANSWERED;
  }

  void fail(String why) {
    failure.compareAndSet(null, why);
  }

  @Nullable String failure() {
    return failure.get();
  }
}
