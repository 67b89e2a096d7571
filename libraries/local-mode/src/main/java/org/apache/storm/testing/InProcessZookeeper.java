package org.apache.storm.testing;

import dev.gale.localmode.TemporaryZooKeeper;

/** A ZooKeeper for a test. Unlike Storm's, it listens on loopback only. */
public class InProcessZookeeper extends TemporaryZooKeeper {
  public InProcessZookeeper() throws Exception {}
}
