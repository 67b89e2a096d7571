package dev.gale.runtime.transport;

import dev.gale.runtime.sync.Handles;
import dev.gale.runtime.sync.Padded;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The receiving end of the connection from one executor to another. It decides the sender's credit.
 */
abstract class Channel extends Padded {
  private static final VarHandle TAKEN = Handles.of(MethodHandles.lookup(), "taken", long.class);

  final ChannelSpec spec;
  private final Inbox inbox;
  private final AtomicLong arrived = new AtomicLong();

  /** The weight of all tuples given to the receiver. Only its thread writes this. */
  long taken;

  /** Credit granted beyond the capacity, to keep a loop turning. */
  private volatile long overdraftLimit;

  Channel(ChannelSpec spec, Inbox inbox) {
    this.spec = spec;
    this.inbox = inbox;
  }

  /** Gives the receiver tuples up to this total weight. If it throws, that tuple is gone. */
  abstract void deliver(long end, Receiver receiver);

  /** Tells the sender that its credit may have grown. For any thread. */
  abstract void offerCredit();

  /** Whether it is empty and will stay so. For any thread. */
  boolean isSpent() {
    return false;
  }

  /** Notes that tuples up to this total weight can be taken. For any thread. */
  final void arrive(long total) {
    if (total > arrived.get()) {
      long added = total - arrived.getAndAccumulate(total, Math::max);
      if (added > 0) {
        inbox.enqueue(this, total, added);
      }
    }
  }

  final void take(int weight) {
    TAKEN.setOpaque(this, taken + weight);
    inbox.take(weight);
  }

  final long takenSoFar() {
    return (long) TAKEN.getOpaque(this);
  }

  final long arrived() {
    return arrived.get();
  }

  final long backlog() {
    return arrived.get() - takenSoFar();
  }

  final double load() {
    return (double) inbox.backlog() / spec.capacity();
  }

  /** The sender's own share, and what the other senders leave unused. For any thread. */
  final long creditLimit() {
    long here = arrived.get();
    long limit = Math.max(takenSoFar() + spec.share(), overdraftLimit);
    if (limit - here > spec.share() / 2) {
      return limit;
    }
    return Math.max(limit, here + Math.min(spec.share(), spec.capacity() - inbox.backlog()));
  }

  /** Lets a sender that is out of credit send one more share. For any thread. */
  final void overdraw() {
    long here = arrived.get();
    if (here >= creditLimit()) {
      overdraftLimit = here + spec.share();
    }
    offerCredit();
  }
}
