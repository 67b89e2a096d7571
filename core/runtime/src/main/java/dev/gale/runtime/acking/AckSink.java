package dev.gale.runtime.acking;

/** Takes bolts' acks, fails and timeout resets. */
public interface AckSink {

  /**
   * Takes one report.
   *
   * @param report a root id with a verdict
   * @param edges for an ack, the XOR of the edges that it closes and opens
   */
  void accept(long report, long edges);

  /** The next reports are from the executor with this index. */
  default void readingFrom(int bolt) {}
}
