package dev.gale.runtime.sync;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** A number by which one writer shows other threads all that it wrote before setting it. */
public final class PublishedLong extends Padded {
  private static final VarHandle VALUE = Handles.of(MethodHandles.lookup(), "value", long.class);

  /**
   * On ARM, Java 17 makes a full fence of a release store, but one instruction of a volatile store.
   * On x86 it is the other way round.
   */
  private static final boolean IS_VOLATILE_CHEAPER =
      "aarch64".equals(System.getProperty("os.arch"));

  private volatile long value;

  public void publish(long latest) {
    if (IS_VOLATILE_CHEAPER) {
      value = latest;
    } else {
      VALUE.setRelease(this, latest);
    }
  }

  public long get() {
    return value;
  }
}
