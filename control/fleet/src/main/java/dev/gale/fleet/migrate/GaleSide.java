package dev.gale.fleet.migrate;

import dev.gale.bridge.Deadline;
import dev.gale.bridge.RefusedException;
import dev.gale.fleet.Blobs;
import dev.gale.fleet.GaleCluster;
import dev.gale.fleet.apply.Entry;
import dev.gale.fleet.storm.Executor;
import dev.gale.fleet.storm.GaleSubmission;
import dev.gale.fleet.storm.SavedTopology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.Utils;

/** A topology's place on Gale. */
record GaleSide(GaleCluster gale, SavedTopology saved, boolean demandsTuples) implements Side {
  /** If fewer tuples are due at the rate that Storm saw, it is no sign that none has come. */
  private static final int SURE_TO_COME = 100;

  /** Topologies that move at once may share a blob. */
  private static final Object BLOB_LOCK = new Object();

  /**
   * Refuses another topology of that name, which a move must neither kill nor take for this one.
   */
  @Override
  public Optional<String> status() throws TException {
    Optional<TopologySummary> running = gale.find(saved.name());
    if (running.isPresent() && !running.get().get_id().equals(saved.id())) {
      throw new RefusedException("Gale runs another topology of that name.");
    }
    return running.map(TopologySummary::get_status);
  }

  /** State from an earlier stay on Gale would be older than what Storm has done since. */
  @Override
  public void stage() throws TException, IOException, InterruptedException {
    for (String key : saved.linkedBlobs()) {
      synchronized (BLOB_LOCK) {
        copyBlob(key);
      }
    }
    Entry.of(saved).submit(gale, List.of("--start-empty"), List.of(GaleSubmission.INACTIVE));
  }

  private void copyBlob(String key) throws TException, IOException {
    Blobs blobs = new Blobs(gale.nimbus());
    if (!blobs.has(key)) {
      blobs.create(key, saved.blob(key), saved.blobMeta(key));
      return;
    }
    Path present = Files.createTempFile("blob-", "");
    try {
      blobs.download(key, present);
      if (Files.mismatch(present, saved.blob(key)) >= 0) {
        throw new RefusedException(
            "The blob '%s' on Gale differs from Storm's. Make them the same with 'gale blobstore update'."
                .formatted(key));
      }
    } finally {
      Files.delete(present);
    }
  }

  /** Going back would otherwise undo an upgrade without a word. */
  void requireSavedCode() throws TException, IOException {
    if (status().isPresent()) {
      if (!Entry.of(saved).hasJarsOf(Utils.parseJson(gale.nimbus().getTopologyConf(saved.id())))) {
        throw new RefusedException(
            "It has been upgraded on Gale, and Storm would get the old jar. Kill it, and submit the new one with 'storm jar'.");
      }
    }
  }

  /** A submit returns only when they run. */
  @Override
  public void awaitWorkers() {}

  @Override
  public void activate() throws TException {
    gale.nimbus().activate(saved.name());
  }

  /** A spout that cannot reach its source looks idle, which only the rate on Storm tells apart. */
  @Override
  public void awaitHealthy() throws TException {
    gale.awaitHealthy(saved.name());
    Duration limit = gale.manner().healthLimit();
    if (demandsTuples
        && saved.wasActive()
        && saved.tuplesPerSecond() * limit.toSeconds() >= SURE_TO_COME) {
      for (Deadline deadline = Deadline.after(limit, "its first tuple");
          !hasExecuted();
          deadline.pause()) {
        if (deadline.hasPassed()) {
          throw new RefusedException(
              "Its bolts have got no tuple in %d s, although they were busy on Storm. If that is as it should be, give --force."
                  .formatted(limit.toSeconds()));
        }
      }
    }
  }

  private boolean hasExecuted() throws TException {
    return gale.nimbus().getTopologyInfo(saved.id()).get_executors().stream()
        .filter(
            executor ->
                executor.is_set_stats() && executor.get_stats().get_specific().is_set_bolt())
        .flatMap(
            executor ->
                executor.get_stats().get_specific().get_bolt().get_executed().values().stream())
        .flatMap(counts -> counts.entrySet().stream())
        .anyMatch(
            count -> count.getValue() > 0 && Executor.isOfUser(count.getKey().get_streamId()));
  }

  @Override
  public void kill(KillOptions options) throws TException {
    gale.nimbus().killTopologyWithOpts(saved.name(), options);
  }

  /** It is listed until its spouts are closed. */
  @Override
  public void awaitLastCommit() {}

  @Override
  public String toString() {
    return "Gale";
  }
}
