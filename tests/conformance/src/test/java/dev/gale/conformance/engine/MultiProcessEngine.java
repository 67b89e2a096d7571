package dev.gale.conformance.engine;

/** An engine whose processes tests can kill. */
public interface MultiProcessEngine extends FlinkEngine {

  /** Sends SIGKILL, and returns once a new JobManager has been started. */
  void killJobManager() throws Exception;
}
