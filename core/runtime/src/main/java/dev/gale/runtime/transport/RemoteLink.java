package dev.gale.runtime.transport;

import com.esotericsoftware.kryo.io.Output;
import dev.gale.bridge.worker.WorkerHost;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sends to an executor in another worker. Values are serialized inside {@code emit}, as on Storm,
 * but outside this link's monitor, so a flush never waits for a user's serializer.
 */
final class RemoteLink extends Link {
  private static final int FRAME_BYTES = 32 * 1024;
  private static final int FIRST_BUFFER_BYTES = 256;

  private final Exchange exchange;
  private final WorkerHost.Wire wire;
  private final ValuesCodec codec;
  private Output tuples = new Output(FIRST_BUFFER_BYTES, -1);
  private volatile long shipped;

  /** What had been shipped when the receiver began to count. */
  private volatile long origin;

  private long batchEnd;
  private volatile long limit;
  private volatile long takenThere;
  private volatile boolean wantsWakeUp;

  RemoteLink(
      Exchange exchange, Outbox outbox, ChannelSpec spec, WorkerHost.Wire wire, ValuesCodec codec) {
    super(outbox, spec);
    this.exchange = exchange;
    this.wire = wire;
    this.codec = codec;
    limit = spec.share();
  }

  @Override
  public void send(
      long header, List<Object> values, long root, long edge, long @Nullable [] trees) {
    Output encoded = codec.encode(values, TupleHeader.stream(header));
    int weight = outbox.weigh(encoded.position());
    willWrite();
    synchronized (this) {
      Frames.writeTuple(tuples, TupleHeader.withWeight(header, weight), root, edge, trees, encoded);
      sent += weight;
      if (sent - shipped >= batchWeight || tuples.position() >= FRAME_BYTES) {
        flush();
      }
    }
    if (sent >= batchEnd) {
      batchEnd = sent + batchWeight;
      checkCredit();
    }
  }

  @Override
  synchronized void flush() {
    if (sent > shipped && exchange.isConnected) {
      wire.send(spec.to().worker(), Frames.tuples(spec, sent - origin, tuples));
      shipped = sent;
      if (tuples.getBuffer().length > 4 * FRAME_BYTES) {
        tuples = new Output(FIRST_BUFFER_BYTES, -1);
      }
      tuples.setPosition(0);
    }
  }

  synchronized void startOver() {
    origin = shipped;
    credit(spec.share(), 0);
  }

  void credit(long newLimit, long taken) {
    limit = origin + newLimit;
    takenThere = origin + taken;
    if (wantsWakeUp) {
      wantsWakeUp = false;
      outbox.wakeUp.raise();
    }
  }

  /** Only this sender's part of the queue is known here. */
  @Override
  public double load() {
    return (double) (shipped - takenThere) / spec.capacity();
  }

  @Override
  long creditLimit() {
    return limit;
  }

  @Override
  void requestWakeUp() {
    wantsWakeUp = true;
  }
}
