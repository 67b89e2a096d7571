package dev.gale.control;

/** What an executor's thread is doing at one moment. */
public enum Activity {
  /** It runs the user's code, or would if it had a core. */
  COMPUTING,
  /** The user's code waits for a socket, a file, a future or the end of a sleep. */
  WAITING,
  /** The user's code waits for a lock that another thread holds. */
  LOCKED_OUT,
  SERIALIZING,
  /** Gale routes, queues or acks. */
  IN_ENGINE,
  /** The user's code has called {@code System.gc()}. */
  COLLECTING,
  /** It is in {@code open} or {@code prepare}. */
  OPENING,
  BACK_PRESSURED,
  AT_MAX_PENDING,
  /** A bolt has no tuple, or a spout nothing to emit. */
  IDLE
}
