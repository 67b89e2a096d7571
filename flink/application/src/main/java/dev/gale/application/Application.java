package dev.gale.application;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.flink.configuration.Configuration;

/** The Flink cluster that runs one launch, as its scheduler sees it. Thread-safe. */
public interface Application {

  enum Phase {
    /** It has what it needs, as far as the scheduler knows. */
    UNDER_WAY,
    /** It lacks something that may yet come, such as room or an image. */
    BLOCKED,
    /** It has ended or will never run, and nobody asked for that. */
    FAILED,
    STOPPED
  }

  /**
   * How an application fares, in words for the user.
   *
   * @param clues lines that say where to look further, or none
   */
  record State(Phase phase, String summary, String clues) {
    public State(Phase phase, String summary) {
      this(phase, summary, "");
    }

    String detail() {
      return (summary + "\n" + clues).strip();
    }

    public boolean isOver() {
      return phase == Phase.FAILED || phase == Phase.STOPPED;
    }
  }

  /**
   * Hands the application to the scheduler. If this throws, {@link #remove} follows.
   *
   * @param folder a private one for files to upload, deleted afterwards
   * @param watch to be shown the state during any wait
   */
  void submit(Path jobJar, Path folder, StartWatch watch) throws IOException;

  /** With {@code workersAreDue}, the JobManager is known to have asked for its TaskManagers. */
  State state(boolean workersAreDue);

  /** The options with which a REST client reaches the present JobManager, if there is one. */
  Optional<Configuration> restEndpoint();

  /** Why the last call through {@link #restEndpoint} was turned away, if waiting will not help. */
  default Optional<String> refusal() {
    return Optional.empty();
  }

  /** Lets go of what {@link #restEndpoint} opened. */
  void disconnect();

  /** Ends it by force and deletes what the scheduler holds of it, if anything. */
  void remove();
}
