package dev.gale.flink.storage;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.Deadline;
import java.io.IOException;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Repeats a read that a new JobManager cannot do without, since its failure would end the job. */
public final class StorageRetry {
  private static final Logger LOG = LoggerFactory.getLogger(StorageRetry.class);
  private static final Duration BETWEEN_WARNINGS = Duration.ofSeconds(10);

  /** Fails with an {@link IOException} or a {@link ClusterException}. */
  public interface Read<T> {
    T get() throws IOException;
  }

  private StorageRetry() {}

  /** {@code what} completes the sentence "Cannot read". Past the limit, the failure is thrown. */
  public static <T> T within(Duration limit, String what, Read<T> read) throws IOException {
    Deadline warning = Deadline.after(Duration.ZERO, what);
    for (Deadline deadline = Deadline.after(limit, what); ; deadline.pause()) {
      try {
        return read.get();
      } catch (IOException | ClusterException e) {
        if (deadline.hasPassed()) {
          throw e;
        }
        if (warning.hasPassed()) {
          LOG.warn("Cannot read {}. Trying again.", what, e);
          warning = Deadline.after(BETWEEN_WARNINGS, what);
        }
      }
    }
  }
}
