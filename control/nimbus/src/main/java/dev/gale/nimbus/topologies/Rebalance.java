package dev.gale.nimbus.topologies;

import dev.gale.bridge.Storage;
import dev.gale.bridge.cluster.Job;
import dev.gale.bridge.state.Restore;
import dev.gale.control.Control;
import dev.gale.plan.Submission;
import dev.gale.store.Document;
import dev.gale.store.FileNames;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A rebalance or upgrade that has been accepted and has not ended. It lies in the storage, with all
 * that is needed to finish it, since for a while Flink knows nothing of the topology.
 *
 * @param oldJobMillis when the job that is to be replaced was submitted
 * @param previousOptions the old job's Flink options, which it gets again if the new cannot start
 * @param control what the next job starts with
 */
public record Rebalance(
    String id,
    String name,
    Instant dueAt,
    long oldJobMillis,
    Submission previous,
    Submission next,
    Map<String, String> previousOptions,
    Map<String, String> nextOptions,
    Control control,
    StateTransfer stateTransfer) {
  private static final String FOLDER = "rebalances";

  public boolean replaces(Job job) {
    return job.submittedAt().toEpochMilli() == oldJobMillis;
  }

  /** With the latest credentials and log levels, but as active as it was before. */
  public Rebalance withState(Control latest, @Nullable Restore state) {
    return withState(latest, state, null);
  }

  public Rebalance withState(Control latest, @Nullable Restore state, @Nullable Restore fallback) {
    return new Rebalance(
        id,
        name,
        dueAt,
        oldJobMillis,
        previous,
        next,
        previousOptions,
        nextOptions,
        latest.withActive(control.active()).withHandover(Control.Handover.NONE),
        stateTransfer.withState(state, fallback));
  }

  public String noun() {
    return stateTransfer.isUpgrade() ? "upgrade" : "rebalance";
  }

  /** Under this key the storage has an upgrade's jars, until the new job has opened. */
  public static String nextJarsOf(String id) {
    return id + ":next";
  }

  public void save(Storage storage) throws IOException {
    Document.write(
        storage,
        pathOf(id),
        Map.of(
            "id",
            id,
            "name",
            name,
            "dueAt",
            dueAt.toEpochMilli(),
            "oldJobSubmittedAt",
            oldJobMillis,
            "previous",
            Document.base64(previous.toBytes()),
            "next",
            Document.base64(next.toBytes()),
            "previousOptions",
            previousOptions,
            "nextOptions",
            nextOptions,
            "control",
            Document.base64(control.toBytes()),
            "succession",
            stateTransfer.toFields()));
  }

  public void delete(Storage storage) throws IOException {
    storage.delete(pathOf(id));
  }

  /** By the topology's id. */
  public static Map<String, Rebalance> loadAll(Storage storage) throws IOException {
    Map<String, Rebalance> all = new HashMap<>();
    for (String file : storage.list(FOLDER)) {
      Document.read(storage, FOLDER + "/" + file)
          .map(Rebalance::of)
          .ifPresent(rebalance -> all.put(rebalance.id, rebalance));
    }
    return all;
  }

  private static Rebalance of(Document stored) {
    return new Rebalance(
        stored.text("id"),
        stored.text("name"),
        Instant.ofEpochMilli(stored.number("dueAt")),
        stored.number("oldJobSubmittedAt"),
        Submission.fromBytes(stored.bytes("previous")),
        Submission.fromBytes(stored.bytes("next")),
        stored.entries("previousOptions", Document::text),
        stored.entries("nextOptions", Document::text),
        Control.fromBytes(stored.bytes("control")),
        StateTransfer.of(stored.child("succession")));
  }

  private static String pathOf(String id) {
    return FOLDER + "/" + FileNames.of(id) + ".json";
  }

  @Override
  public String toString() {
    return "Rebalance of " + id; // The config may be secret.
  }
}
