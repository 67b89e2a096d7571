package dev.gale.runtime.transport;

import dev.gale.runtime.sync.PublishedLong;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sends to an executor in the same worker, by reference. Each tuple is published as it is written,
 * and a flush only tells the receiver how far to read. So any thread can flush, with no lock, while
 * the sender is blocked in user code.
 */
final class LocalLink extends Link {

  private static final int FIRST_CHUNK = 4;

  private final LocalChannel channel;
  private final @Nullable ValuesCodec trialCodec;
  private Chunk chunk = new Chunk(FIRST_CHUNK);
  private int position;
  private long batchEnd;

  private final PublishedLong published = new PublishedLong();

  /** With a codec, every tuple is serialized on trial. */
  LocalLink(Outbox outbox, ChannelSpec spec, Inbox inbox, @Nullable ValuesCodec trialCodec) {
    super(outbox, spec);
    this.trialCodec = trialCodec;
    channel = new LocalChannel(spec, inbox, chunk, outbox.wakeUp);
    inbox.connect(channel);
  }

  /** Never inlined: see {@link dev.gale.bridge.CompilerDirective}. */
  @Override
  public void send(
      long header, List<Object> values, long root, long edge, long @Nullable [] trees) {
    if (trialCodec != null) {
      trialCodec.encode(values, TupleHeader.stream(header));
    }
    int weight = outbox.weigh(values, TupleHeader.stream(header));
    willWrite();
    if (position == chunk.values.length) {
      // It grows with the backlog only: all senders times all receivers may have one.
      long backlog = sent - channel.takenSoFar();
      Chunk fresh = new Chunk((int) Math.max(FIRST_CHUNK, Math.min(MAX_BATCH, 2 * backlog)));
      chunk.next = fresh;
      chunk = fresh;
      position = 0;
    }
    long[] words = chunk.words;
    int at = position * Chunk.WORDS_PER_TUPLE;
    words[at + Chunk.HEADER] = TupleHeader.withWeight(header, weight);
    words[at + Chunk.ROOT] = root;
    words[at + Chunk.EDGE] = edge;
    chunk.values[position++] = trees == null ? values : new Chunk.Joined(values, trees);
    sent += weight;
    published.publish(sent);
    if (sent >= batchEnd) {
      batchEnd = sent + batchWeight;
      channel.arrive(sent);
      checkCredit();
    }
  }

  @Override
  public boolean mayBeBypassed() {
    return sent == channel.taken && trialCodec == null;
  }

  @Override
  void flush() {
    channel.arrive(published.get());
  }

  @Override
  public double load() {
    return channel.load();
  }

  @Override
  long creditLimit() {
    return channel.creditLimit();
  }

  @Override
  void requestWakeUp() {
    channel.wakeSenderAt(sent - spec.share() * 3L / 4);
  }
}
