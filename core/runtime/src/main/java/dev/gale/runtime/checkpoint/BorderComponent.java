package dev.gale.runtime.checkpoint;

import dev.gale.bridge.worker.WorkerHost;

/** A spout or bolt that joins a topology to the Flink program around it. */
public interface BorderComponent {
  /** Comes before {@code open} or {@code prepare}, and may wait. */
  void attachTo(WorkerHost host);

  /** A bolt has executed every tuple before this cut, and none after it. */
  default void reached(long cut) {}
}
