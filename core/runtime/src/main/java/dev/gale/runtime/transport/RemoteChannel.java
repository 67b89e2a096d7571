package dev.gale.runtime.transport;

import dev.gale.bridge.worker.WorkerHost;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Queues the frames of a {@link RemoteLink}, and decodes them on the receiver's thread. */
final class RemoteChannel extends Channel {
  private static final int LOAD_STEPS = 64;

  private final WorkerHost.Wire feedback;
  private final ValuesCodec codec;
  private final Queue<byte[]> frames = new ConcurrentLinkedQueue<>();
  private final Frames.TupleReader tuple = new Frames.TupleReader();

  /** The progress that is worth a credit frame. It also keeps the sender's idea of load fresh. */
  private final int step;

  private long grantedLimit;
  private long reportedTaken;
  private volatile boolean isClosed;

  RemoteChannel(ChannelSpec spec, Inbox inbox, WorkerHost.Wire feedback, ValuesCodec codec) {
    super(spec, inbox);
    this.feedback = feedback;
    this.codec = codec;
    step = Math.max(1, Math.min(spec.share() / 4, spec.capacity() / LOAD_STEPS));
    grantedLimit = spec.share();
  }

  void accept(byte[] frame) {
    frames.add(frame);
    arrive(Frames.body(frame).getLong());
    offerCredit();
  }

  @Override
  void deliver(long end, Receiver receiver) {
    boolean goOn = true;
    while (goOn && taken < end) {
      if (!tuple.hasNext()) {
        tuple.open(frames.remove());
      }
      tuple.step();
      take(TupleHeader.weight(tuple.header));
      List<Object> values = codec.decode(tuple.in, TupleHeader.stream(tuple.header));
      goOn =
          receiver.receive(spec.from(), tuple.header, values, tuple.root, tuple.edge, tuple.trees);
    }
  }

  /** What has arrived is still delivered, but the sender hears no more of it. */
  synchronized void close() {
    isClosed = true;
  }

  @Override
  boolean isSpent() {
    return isClosed && backlog() == 0;
  }

  @Override
  synchronized void offerCredit() {
    if (isClosed) {
      return;
    }
    long limit = Math.max(grantedLimit, creditLimit());
    long takenNow = takenSoFar();
    boolean unblocksSender = arrived() >= grantedLimit && limit > arrived();
    if (unblocksSender || limit - grantedLimit >= step || takenNow - reportedTaken >= step) {
      grantedLimit = limit;
      reportedTaken = takenNow;
      feedback.send(spec.from().worker(), Frames.credit(spec, limit, takenNow));
    }
  }
}
