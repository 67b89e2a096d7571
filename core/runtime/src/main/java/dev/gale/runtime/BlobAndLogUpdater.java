package dev.gale.runtime;

import dev.gale.bridge.worker.WorkerHost;
import dev.gale.control.Control;
import dev.gale.runtime.blob.LinkedBlobs;
import dev.gale.runtime.logging.LogLevels;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;

/** Keeps a worker's blobs and log levels as the control state says, on a thread of its own. */
final class BlobAndLogUpdater implements AutoCloseable {
  private static final long RETRY_MILLIS = 10_000;

  private final LinkedBlobs blobs;
  private final LogLevels levels = new LogLevels();
  private final Semaphore changes = new Semaphore(0);
  private volatile Control control = new Control(false, Map.of());
  private volatile boolean isClosed;

  BlobAndLogUpdater(Map<String, Object> conf, WorkerHost host) {
    blobs = new LinkedBlobs(conf, host);
  }

  /** For any thread. It does not block. */
  void control(Control latest) {
    control = latest;
    changes.release();
  }

  /** Comes before any user code, which expects its blobs to be there. */
  void prepare() {
    levels.update(control.logLevels(), System.currentTimeMillis());
    try {
      blobs.update(control.blobVersions());
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot set up the topology's blobs: " + e.getMessage(), e);
    }
  }

  /** Runs until it is closed or its thread is interrupted. */
  void follow() {
    try {
      while (!isClosed) {
        Control current = control;
        long now = System.currentTimeMillis();
        levels.update(current.logLevels(), now);
        long pause = updateBlobs(current) ? Long.MAX_VALUE : RETRY_MILLIS;
        for (var setting : current.logLevels().values()) {
          if (setting.expiresAtMillis() > now) {
            pause = Math.min(pause, setting.expiresAtMillis() - System.currentTimeMillis());
          }
        }
        var unused = changes.tryAcquire(pause, TimeUnit.MILLISECONDS);
        changes.drainPermits();
      }
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    }
  }

  /** A worker that has an older version goes on with that. */
  private boolean updateBlobs(Control current) {
    try {
      blobs.update(current.blobVersions());
      return true;
    } catch (IOException e) {
      LoggerFactory.getLogger(BlobAndLogUpdater.class)
          .error("Cannot update a blob; will try again", e);
      return false;
    }
  }

  @Override
  public void close() {
    isClosed = true;
    changes.release();
    levels.close();
  }
}
