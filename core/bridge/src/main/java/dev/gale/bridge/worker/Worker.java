package dev.gale.bridge.worker;

import dev.gale.bridge.Deployment;

/**
 * One Storm worker, as the Flink tasks of its slot see it. Thread-safe. Only {@link #suspend},
 * {@link #rejoin} and {@link #close} wait, and no method runs user code on the caller's thread.
 */
public interface Worker extends AutoCloseable {

  /** The Storm side's entry point, found as a service of the topology's class loader. */
  interface Factory {
    /** For an embedded run, before its main loads the classes that its workers will use. */
    default void prepareClasses() {}

    Worker create(Deployment deployment, int index, WorkerHost host);

    /** Sets up what Storm keeps for a whole JVM. Call first, and only in a worker's own. */
    default void takeOverJvm(Deployment deployment) {}
  }

  /** One component's work in this worker so far, for Flink's own metrics. */
  record Traffic(long tuplesIn, long tuplesOut, boolean backPressured) {}

  /** Takes a frame that another worker sent. */
  void receive(byte[] frame);

  /** Takes the latest control state. No spout or bolt starts before the first. */
  void control(byte[] control);

  /** Asks for a report with the present figures, which the host gets a moment later. */
  void requestReport();

  Traffic traffic(String component);

  /** Only for a deployment with checkpointing. */
  CheckpointParticipant cuts();

  /**
   * Flink is restarting the job's tasks, and frames under way are lost. Spouts pause, unless the
   * topology has one worker and no checkpointing. With checkpointing, all that must go back to the
   * checkpoint stops. Returns false if the worker had yet to start, and so is to be closed.
   */
  boolean suspend();

  /**
   * Gets ready for the restarted tasks, and fails the trees that may have lost a tuple. The next
   * control state ends the pause. Returns false if the worker has ended meanwhile.
   */
  boolean rejoin();

  /** Stops the executors and closes their spouts and bolts, within a few seconds. */
  @Override
  void close();
}
