package dev.gale.client;

import dev.gale.bridge.Session;
import dev.gale.nimbus.GaleNimbus;
import dev.gale.zookeeper.SharedZooKeeper;
import java.time.Duration;

/** The topologies of an embedded run, which end with it. */
record EmbeddedSession(GaleNimbus nimbus, SharedZooKeeper zooKeeper) implements Session {
  private static final Duration WAIT_FOR_ACKS = Duration.ofSeconds(2);

  @Override
  public Tally tally() {
    return nimbus.tally();
  }

  @Override
  public void awaitNoTopologies() throws InterruptedException {
    nimbus.awaitNoTopologies();
  }

  @Override
  public void close() {
    try (zooKeeper) {
      nimbus.closeAfter(WAIT_FOR_ACKS);
    }
  }
}
