package dev.gale.flink.session;

import dev.gale.bridge.ClusterException;
import dev.gale.flink.control.Launch;
import dev.gale.flink.rest.RestApi;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one job jar through Flink's {@code /jars}. Another thread may take it back at any step. */
final class JarRun {
  private static final Logger LOG = LoggerFactory.getLogger(JarRun.class);

  /** An upload that takes longer is cut off with the process, and Flink does not keep it. */
  private static final long ANSWER_WAIT_SECONDS = 30;

  private final RestApi api;
  private final Launch launch;

  /** Held during each request, since only its answer tells what there is to take back. */
  private final Lock asking = new ReentrantLock();

  private volatile boolean isAbandoned;
  private volatile boolean mayHaveJob;

  /** Its path in the REST API, while it exists. */
  private volatile @Nullable String upload;

  JarRun(RestApi api, Launch launch) {
    this.api = api;
    this.launch = launch;
  }

  void upload(Path jar) throws IOException {
    asking.lock();
    try {
      requireWanted();
      String stored = api.upload("/jars/upload", jar).path("filename").asText();
      upload = "/jars/" + stored.substring(stored.lastIndexOf('/') + 1);
    } finally {
      asking.unlock();
    }
  }

  /** Starts the job and deletes the upload. */
  void run() {
    asking.lock();
    try {
      requireWanted();
      mayHaveJob = true;
      api.post(upload + "/run", Map.of("jobId", launch.id()));
    } catch (ClusterException e) {
      cancelJob(); // It may have started, and only the answer been lost.
      throw new ClusterException(
          "Flink could not start " + launch.deployment().name() + ". " + e.getMessage(), e);
    } finally {
      deleteUpload();
      asking.unlock();
    }
  }

  /** Lets no further step begin. */
  void abandon() {
    isAbandoned = true;
  }

  /** Waits for the step that is under way, and removes what an abandoned run has left. */
  void takeBack(boolean keepJob) throws InterruptedException {
    boolean isAnswered = asking.tryLock(ANSWER_WAIT_SECONDS, TimeUnit.SECONDS);
    try {
      if (!keepJob) {
        cancelJob();
      }
      deleteUpload();
    } finally {
      if (isAnswered) {
        asking.unlock();
      }
    }
  }

  private void requireWanted() {
    if (isAbandoned) {
      throw new ClusterException("The submission was interrupted.", null);
    }
  }

  private void cancelJob() {
    try {
      if (mayHaveJob) {
        api.patch("/jobs/" + launch.id() + "?mode=cancel");
      }
    } catch (ClusterException e) {
      LOG.info("The job {} was not cancelled. It may never have started.", launch.id(), e);
    }
  }

  private void deleteUpload() {
    String path = upload;
    upload = null;
    try {
      if (path != null) {
        api.delete(path);
      }
    } catch (ClusterException e) {
      LOG.warn("Could not delete the upload {}", path, e);
    }
  }
}
