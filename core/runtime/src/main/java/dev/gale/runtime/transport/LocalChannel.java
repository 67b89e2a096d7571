package dev.gale.runtime.transport;

import dev.gale.runtime.sync.WakeUpSignal;
import java.util.Arrays;
import java.util.List;

/** Reads the chunks that a {@link LocalLink} fills. */
final class LocalChannel extends Channel {
  private static final long NEVER = Long.MAX_VALUE;

  private final WakeUpSignal senderWakeUp;
  private Chunk chunk;
  private int position;
  private int cleared;
  private volatile long wakeSenderAt = NEVER;

  LocalChannel(ChannelSpec spec, Inbox inbox, Chunk first, WakeUpSignal senderWakeUp) {
    super(spec, inbox);
    this.chunk = first;
    this.senderWakeUp = senderWakeUp;
  }

  @Override
  void deliver(long end, Receiver receiver) {
    try {
      read(end, receiver);
    } finally {
      // Not after each tuple: the sender may be writing to the same cache line.
      Arrays.fill(chunk.values, cleared, position, null);
      cleared = position;
    }
  }

  @SuppressWarnings({"unchecked", "NullAway"}) // The link wrote a list, or the user's null.
  private void read(long end, Receiver receiver) {
    boolean goOn = true;
    while (goOn && taken < end) {
      if (position == chunk.values.length) {
        chunk = chunk.unlinkNext();
        position = 0;
        cleared = 0;
      }
      long[] words = chunk.words;
      int at = position * Chunk.WORDS_PER_TUPLE;
      long header = words[at + Chunk.HEADER];
      Object values = chunk.values[position++];
      take(TupleHeader.weight(header));
      long[] trees = null;
      if (values instanceof Chunk.Joined joined) {
        values = joined.values();
        trees = joined.trees();
      }
      goOn =
          receiver.receive(
              spec.from(),
              header,
              (List<Object>) values,
              words[at + Chunk.ROOT],
              words[at + Chunk.EDGE],
              trees);
    }
  }

  void wakeSenderAt(long taken) {
    wakeSenderAt = taken;
  }

  @Override
  void offerCredit() {
    long threshold = wakeSenderAt;
    if (threshold != NEVER && creditLimit() - spec.share() >= threshold) {
      wakeSenderAt = NEVER;
      senderWakeUp.raise();
    }
  }
}
