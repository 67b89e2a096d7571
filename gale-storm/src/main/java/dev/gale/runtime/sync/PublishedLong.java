package dev.gale.runtime.sync;

import java.util.concurrent.atomic.AtomicLong;

/** A number by which one writer shows other threads all that it wrote before setting it. */
public final class PublishedLong extends AtomicLong {

  /**
   * On ARM, Java 17 makes a full fence of a release store, but one instruction of a volatile store.
   * On x86 it is the other way round.
   */
  private static final boolean IS_VOLATILE_CHEAPER =
      "aarch64".equals(System.getProperty("os.arch"));

  public void publish(long value) {
    if (IS_VOLATILE_CHEAPER) {
      set(value);
    } else {
      setRelease(value);
    }
  }
}
