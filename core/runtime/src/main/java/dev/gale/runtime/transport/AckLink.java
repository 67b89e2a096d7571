package dev.gale.runtime.transport;

import dev.gale.bridge.worker.WorkerHost;
import dev.gale.plan.PlannedExecutor;
import java.nio.ByteBuffer;

/** Carries acks and fails from a bolt executor to a spout executor. */
abstract class AckLink {
  final AckPipe pipe = new AckPipe();
  private volatile long flushedMark;

  /** For any thread, with no lock. */
  final void flush() {
    flush(true);
  }

  final void flush(boolean isUrgent) {
    long mark = pipe.mark();
    if (mark != flushedMark && isOpen()) {
      handOver(isUrgent);
      flushedMark = mark;
    }
  }

  boolean isOpen() {
    return true;
  }

  abstract void handOver(boolean isUrgent);

  /** The spout reads the pipe itself. */
  static final class Local extends AckLink {
    private final AckInbox inbox;

    Local(AckInbox inbox) {
      this.inbox = inbox;
    }

    @Override
    void handOver(boolean isUrgent) {
      inbox.notifyOf(pipe, isUrgent);
    }
  }

  /** Whoever flushes reads the pipe into a frame. */
  static final class Remote extends AckLink {
    private final Exchange exchange;
    private final PlannedExecutor bolt;
    private final PlannedExecutor spout;
    private final WorkerHost.Wire feedback;

    Remote(
        Exchange exchange, PlannedExecutor bolt, PlannedExecutor spout, WorkerHost.Wire feedback) {
      this.exchange = exchange;
      this.bolt = bolt;
      this.spout = spout;
      this.feedback = feedback;
    }

    @Override
    boolean isOpen() {
      return exchange.isConnected;
    }

    @Override
    synchronized void handOver(boolean isUrgent) {
      long mark = pipe.mark();
      int maxBytes = pipe.maxReportsUpTo(mark) * 2 * Long.BYTES;
      ByteBuffer frame = Frames.start(Frames.ACKS, bolt.index(), spout.index(), maxBytes);
      int empty = frame.position();
      pipe.readUpTo(mark, (report, edges) -> frame.putLong(report).putLong(edges));
      if (frame.position() > empty) {
        byte[] bytes = new byte[frame.position()];
        frame.get(0, bytes);
        feedback.send(spout.worker(), bytes);
      }
    }
  }
}
