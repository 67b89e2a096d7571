package dev.gale.runtime.executor;

import dev.gale.bridge.StormVersion;
import dev.gale.config.OldSettings;
import java.util.Map;
import org.apache.storm.utils.Utils;

/** What Storm makes of an uncaught exception in a thread that a topology's code started. */
public final class HelperThreads {
  private HelperThreads() {}

  /** Whether a worker of the topology's own Storm would have ended. */
  public static boolean isFatal(Throwable error, Map<String, Object> conf) {
    StormVersion storm = OldSettings.versionIn(conf).orElse(StormVersion.anyOf(2));
    if (error instanceof Error) {
      // Storm 0.9 had no handler at all. A worker that is out of memory cannot be trusted, though.
      return !storm.isBefore(0, 10) || error instanceof OutOfMemoryError;
    }
    return !storm.isBefore(2, 0) && !isExcused(error);
  }

  /** Today's Storm excuses a known fault of Hadoop's. */
  private static boolean isExcused(Throwable exception) {
    try {
      Utils.handleWorkerUncaughtException(exception);
      return true;
    } catch (Error notExcused) {
      return false;
    }
  }
}
