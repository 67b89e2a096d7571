package dev.gale.runtime.transport;

import java.util.Arrays;

/**
 * The links that may hold tuples to hand over, so that a flush costs no more for a sender with a
 * thousand targets. Change it under the outbox's lock.
 */
final class WrittenLinks {
  /** So few are cheaper to flush in vain than to forget and add again. */
  private static final int FEW = 8;

  /** Entries are overwritten and never cleared, so a flush that races with a change is safe. */
  private volatile Link[] links = new Link[FEW];

  private volatile int count;

  void add(Link link) {
    int at = count;
    if (at == links.length) {
      links = Arrays.copyOf(links, 2 * at);
    }
    links[at] = link;
    link.isListed = true;
    count = at + 1;
  }

  /** For any thread, with no lock. */
  void flush() {
    int listed = count;
    Link[] all = links;
    for (int i = 0; i < listed; i++) {
      all[i].flush();
    }
  }

  boolean areMany() {
    return count > FEW;
  }

  /** Call after a flush, with no write between. */
  void forget() {
    for (int i = 0; i < count; i++) {
      links[i].isListed = false;
    }
    count = 0;
  }
}
