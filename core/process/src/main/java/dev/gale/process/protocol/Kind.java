package dev.gale.process.protocol;

/** The kinds of {@link Message}. A call is answered with a reply that has the same number. */
public enum Kind {
  // Either way.

  /** For or from another worker. On the way out, its number is a {@link Route}. */
  FRAME,
  REPLY,
  /** The call failed, and the body says why. */
  REPLY_FAILED,

  // To the worker. Those about checkpoints have its id as their number.

  /** The first message, with a {@link Start}. */
  START,
  CONTROL,
  RESTORE,
  CUT,
  SAVED,
  COMMIT,
  RELEASE,
  REQUEST_REPORT,
  /** Flink has read one of the worker's metrics. */
  METRICS_READ,
  /** A call. */
  SUSPEND,
  /** A call. */
  REJOIN,
  /** The worker answers by exiting. */
  CLOSE,

  // To the TaskManager.

  /** The worker exists and takes messages. The number is the process's id. */
  STARTED,
  /** Each second, with the traffic of every component. The TaskManager answers some. */
  HEARTBEAT,
  REPORT,
  ERROR,
  /** The metrics that are new or have changed. */
  METRICS,
  CUT_DONE,
  COMMIT_DONE,
  FAIL_OVER,
  ROLL_BACK,
  /** The JVM is exiting unasked, and the body says why. */
  EXITING,

  // Calls to the TaskManager. Tables, scans and files are known by handles.

  OPEN_TABLE,
  GET,
  WRITE,
  OPEN_SCAN,
  READ_SCAN,
  OPEN_FILE,
  READ_FILE,
  LIST_FILES,
  /** No call. The number is a handle that the worker has done with. */
  FORGET
}
