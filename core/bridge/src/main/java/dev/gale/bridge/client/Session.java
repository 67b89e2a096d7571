package dev.gale.bridge.client;

/** While a session is open, StormSubmitter submits to an embedded cluster. Thread-safe. */
public interface Session extends AutoCloseable {

  /** How many topologies have run, and how many of those ended without being killed. */
  record Tally(int started, int failed) {}

  Tally tally();

  /** Waits until no topology is running or starting. */
  void awaitNoTopologies() throws InterruptedException;

  /** Deactivates every topology, waits briefly for acks in flight, and closes its components. */
  @Override
  void close();
}
