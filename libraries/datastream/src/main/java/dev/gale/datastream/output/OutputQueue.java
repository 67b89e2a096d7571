package dev.gale.datastream.output;

import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.types.Row;
import org.apache.flink.util.OutputTag;

/**
 * Takes rows from an executor's thread to a Flink task's, and keeps each on its side of a cut: the
 * rows behind one wait until it is passed. The executor adds; all else is for the task's thread.
 */
public final class OutputQueue {
  private static final int CAPACITY = 1024;

  /** Few enough for barriers and timers to get their turn. */
  private static final int ROWS_PER_MAIL = 256;

  private sealed interface Item {}

  private record Tagged(OutputTag<Row> tag, Row row) implements Item {}

  private record Cut(long id) implements Item {}

  private final BlockingQueue<Item> items = new ArrayBlockingQueue<>(CAPACITY);
  private final AtomicBoolean isScheduled = new AtomicBoolean();
  private final MailboxExecutor mailbox;
  private final Output<?> output;
  private long reached;
  private long passed;
  private boolean hasEnded;

  OutputQueue(MailboxExecutor mailbox, Output<?> output) {
    this.mailbox = mailbox;
    this.output = output;
  }

  void add(OutputTag<Row> tag, Row row) {
    add(new Tagged(tag, row));
  }

  void addCut(long id) {
    add(new Cut(id));
  }

  private void add(Item item) {
    try {
      items.put(item);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("The worker stopped while Flink took no rows", e);
    }
    schedule();
  }

  private void schedule() {
    if (!isScheduled.get() && isScheduled.compareAndSet(false, true)) {
      try {
        // A chained operator that yields in front of a barrier must not let out rows from behind
        // it.
        mailbox.execute(MailboxExecutor.MailOptions.deferrable(), this::emitSome, "Gale");
      } catch (RejectedExecutionException taskHasEnded) {
        // Its worker is about to be closed.
      }
    }
  }

  private void emitSome() {
    isScheduled.set(false);
    if (emit(ROWS_PER_MAIL)) {
      schedule();
    }
  }

  /** Emits what is here, as far as the next cut. */
  public void emitWaiting() {
    emit(CAPACITY);
  }

  /** Returns whether there may be more. */
  private boolean emit(int limit) {
    for (int i = 0; i < limit; i++) {
      Item item = reached > passed ? null : items.poll();
      if (item == null) {
        return false;
      }
      take(item);
    }
    return true;
  }

  /**
   * For a task that waits for its worker, which in turn may be waiting for room here. Returns
   * whether there was anything to take.
   */
  public boolean emitOrPause() throws InterruptedException {
    Item item = items.poll(1, TimeUnit.MILLISECONDS);
    if (item != null) {
      take(item);
      emit(ROWS_PER_MAIL);
    }
    return item != null;
  }

  /** Emits every row before this cut, and waits for them if it must. */
  public void emitUpTo(long cut) throws InterruptedException {
    while (reached < cut) {
      take(items.take());
    }
  }

  private void take(Item item) {
    if (item instanceof Cut cut) {
      reached = cut.id();
    } else if (item instanceof Tagged tagged && !hasEnded) {
      output.collect(tagged.tag(), new StreamRecord<>(tagged.row()));
    }
  }

  /** Lets out the rows behind this cut and all earlier ones. */
  public void pass(long cut) {
    passed = Math.max(passed, cut);
    schedule();
  }

  public boolean hasPassed(long cut) {
    return passed >= cut;
  }

  /** Flink takes no more records, so rows are dropped from now on. */
  void end() {
    hasEnded = true;
  }
}
