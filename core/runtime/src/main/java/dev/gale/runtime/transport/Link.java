package dev.gale.runtime.transport;

import dev.gale.runtime.sync.Padded;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The sending end of the connection from one executor to another. It always takes a tuple; the
 * sender waits afterwards if it has run out of credit. Writes happen under the outbox's lock.
 */
public abstract class Link extends Padded {
  static final int MAX_BATCH = 512;

  final Outbox outbox;
  final ChannelSpec spec;

  final int batchWeight;

  /** The weight of all tuples sent. */
  long sent;

  /** Whether it is among the outbox's {@link WrittenLinks}. */
  boolean isListed;

  /** The credit limit when last looked at. */
  private long knownLimit;

  Link(Outbox outbox, ChannelSpec spec) {
    this.outbox = outbox;
    this.spec = spec;

    batchWeight = Math.max(1, Math.min(MAX_BATCH, spec.share() / 2));
  }

  /** The arguments are those of {@link Receiver#receive}. */
  public abstract void send(
      long header, List<Object> values, long root, long edge, long @Nullable [] trees);

  /** How full the receiver's queue is, from 0 to about 1. For any thread. */
  public abstract double load();

  /** Whether the receiver has taken all, so that a call would overtake nothing. For its thread. */
  public boolean mayBeBypassed() {
    return false;
  }

  /** Hands over what has gathered. For any thread, with no lock. */
  abstract void flush();

  /** How much weight the receiver allows in all. For any thread. */
  abstract long creditLimit();

  /** Asks the receiver to wake the sender when there is a good deal of credit again. */
  abstract void requestWakeUp();

  /** Call before each write. */
  final void willWrite() {
    if (!isListed) {
      outbox.written.add(this);
    }
  }

  /** Call after each batch. */
  final void checkCredit() {
    if (sent >= knownLimit) {
      knownLimit = creditLimit();
      if (sent >= knownLimit) {
        outbox.ranOutOfCredit(sent - knownLimit >= spec.share());
      }
    }
  }

  final boolean hasCredit() {
    return sent < creditLimit();
  }
}
