package dev.gale.conformance.kit;

import java.io.Serializable;

/** Holds tasks back until the test, or another task, opens it. It stays open. */
public final class Gate implements Serializable {
  private final Probe<Boolean> opened = new Probe<>();

  public void open() {
    opened.add(true);
  }

  public boolean isOpen() {
    return opened.size() > 0;
  }

  /** Blocks a task. One that is still here when its topology is killed is interrupted. */
  public void pass() throws InterruptedException {
    while (!isOpen()) {
      Thread.sleep(10);
    }
  }
}
