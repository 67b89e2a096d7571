package dev.gale.runtime.transport;

import dev.gale.plan.Edge;
import dev.gale.runtime.sync.Doorbell;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;

/** The channels into one bolt executor. Those that have tuples take turns. */
public final class Inbox {
  /** With more than this circling, tuples from outside the loop wait. */
  private static final int BUSY_LOOP_WEIGHT = 1024;

  /** They still get a turn this often, since the loop may be waiting for one of them. */
  private static final long BUSY_LOOP_ADMISSION_NANOS = 10_000_000;

  private final Doorbell bell;
  private final List<Channel> channels = new CopyOnWriteArrayList<>();
  private final List<Channel> loopChannels = new CopyOnWriteArrayList<>();
  private final Queue<Channel> line = new ConcurrentLinkedQueue<>();
  private long lastAdmissionAt = System.nanoTime();

  Inbox(Doorbell bell) {
    this.bell = bell;
  }

  void connect(Channel channel) {
    channels.add(channel);
    if (channel.lane.isInLoop()) {
      loopChannels.add(channel);
    }
  }

  void enqueue(Channel channel) {
    line.add(channel);
    bell.ring();
  }

  /** Gives the next channel its turn; false if none has tuples. For the executor's thread. */
  public boolean deliver(Receiver receiver) {
    Channel channel = line.poll();
    if (channel == null) {
      return false;
    }
    try {
      if (channel.lane.isInLoop() || admitsNewTuples(channel.lane.capacity())) {
        channel.deliver(receiver);
        channel.offerCredit();
      }
    } finally {
      if (channel.endTurn()) {
        line.add(channel);
      }
    }
    return true;
  }

  /** A loop finishes what it has before it takes more, or else it would fill without bound. */
  private boolean admitsNewTuples(int capacity) {
    long circling = loopBacklog();
    if (circling <= Math.min(BUSY_LOOP_WEIGHT, capacity)) {
      return true;
    }
    long now = System.nanoTime();
    if (circling > capacity || now - lastAdmissionAt < BUSY_LOOP_ADMISSION_NANOS) {
      return false;
    }
    lastAdmissionAt = now;
    return true;
  }

  /** Whether no tuple is waiting. For the executor's thread, between turns. */
  public boolean isEmpty() {
    return line.isEmpty();
  }

  /**
   * Gives more credit on the edges that close a loop. The executor does so while it waits for
   * credit in a loop itself, since those that it waits for may be waiting for it.
   */
  void overdrawFeedback() {
    for (Channel channel : loopChannels) {
      if (channel.lane.kind() == Edge.Kind.FEEDBACK) {
        channel.overdraw();
      }
    }
  }

  long backlog() {
    return backlogOf(channels);
  }

  long loopBacklog() {
    return backlogOf(loopChannels);
  }

  private static long backlogOf(List<Channel> channels) {
    long weight = 0;
    for (Channel channel : channels) {
      weight += channel.backlog();
    }
    return weight;
  }
}
