package dev.gale.nimbus.topologies;

import dev.gale.bridge.Storage;
import dev.gale.bridge.cluster.Job;
import dev.gale.bridge.state.Restore;
import dev.gale.control.Control;
import dev.gale.plan.Submission;
import dev.gale.store.Damage;
import dev.gale.store.Document;
import dev.gale.store.FileNames;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
    StateTransfer stateTransfer,
    Phase phase) {
  /** In their order. Each is stored before its work begins. */
  public enum Phase {
    /** The old job is deactivated, and then its state is saved. */
    DRAINING,
    /** The old job is cancelled. */
    STOPPING,
    /** The old job is gone, and the new one starts from its state. */
    STARTING,
    /** The new job has failed and is gone, and one with the old plan starts. */
    UNDOING
  }

  private static final String FOLDER = "rebalances";

  /** Whatever their phases. */
  public boolean isSameAs(Rebalance other) {
    return id.equals(other.id) && oldJobMillis == other.oldJobMillis;
  }

  public boolean replaces(Job job) {
    return job.submittedAt().toEpochMilli() == oldJobMillis;
  }

  /** With the latest credentials and log levels, but as active as it was before. */
  public Rebalance withControl(Control latest) {
    return with(
        latest.withActive(control.active()).withHandover(Control.Handover.NONE),
        stateTransfer,
        phase);
  }

  public Rebalance withState(@Nullable Restore state, @Nullable Restore fallback) {
    return with(control, stateTransfer.withState(state, fallback), phase);
  }

  public Rebalance withDueAt(Instant time) {
    return new Rebalance(
        id,
        name,
        time,
        oldJobMillis,
        previous,
        next,
        previousOptions,
        nextOptions,
        control,
        stateTransfer,
        phase);
  }

  public Rebalance in(Phase later) {
    return with(control, stateTransfer, later);
  }

  private Rebalance with(Control newControl, StateTransfer newTransfer, Phase newPhase) {
    return new Rebalance(
        id,
        name,
        dueAt,
        oldJobMillis,
        previous,
        next,
        previousOptions,
        nextOptions,
        newControl,
        newTransfer,
        newPhase);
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
        Map.ofEntries(
            Map.entry("id", id),
            Map.entry("name", name),
            Map.entry("dueAt", dueAt.toEpochMilli()),
            Map.entry("oldJobSubmittedAt", oldJobMillis),
            Map.entry("previous", Document.base64(previous.toBytes())),
            Map.entry("next", Document.base64(next.toBytes())),
            Map.entry("previousOptions", previousOptions),
            Map.entry("nextOptions", nextOptions),
            Map.entry("control", Document.base64(control.toBytes())),
            Map.entry("succession", stateTransfer.toFields()),
            Map.entry("phase", phase.name())));
  }

  /** Whether the topology has such a record, be it damaged. */
  public static boolean isStored(Storage storage, String id) throws IOException {
    return storage.list(FOLDER).contains(fileOf(id));
  }

  public static void delete(Storage storage, String id) throws IOException {
    storage.delete(pathOf(id));
  }

  /**
   * The records in a storage.
   *
   * @param byId those that can be read, by the topology's id
   * @param files the names of all
   */
  public record Stored(Map<String, Rebalance> byId, List<String> files) {
    static final Stored NONE = new Stored(Map.of(), List.of());

    boolean isDamaged(String id) {
      return !byId.containsKey(id) && files.contains(fileOf(id));
    }
  }

  public static Stored loadAll(Storage storage) throws IOException {
    Map<String, Rebalance> all = new HashMap<>();
    List<String> files = new ArrayList<>();
    for (String file : storage.list(FOLDER)) {
      Optional<Rebalance> found = Damage.skipping(storage, FOLDER + "/" + file, Rebalance::of);
      found.ifPresent(rebalance -> all.put(rebalance.id, rebalance));
      // Otherwise it has just ended.
      if (found.isPresent() || storage.list(FOLDER).contains(file)) {
        files.add(file);
      }
    }
    return new Stored(all, files);
  }

  private static Rebalance of(Document stored) {
    StateTransfer transfer = StateTransfer.of(stored.child("succession"));
    // The first release stored no phase.
    Phase implied = transfer.saved() == null ? Phase.DRAINING : Phase.STOPPING;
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
        transfer,
        stored.has("phase") ? stored.constant("phase", Phase.class) : implied);
  }

  private static String pathOf(String id) {
    return FOLDER + "/" + fileOf(id);
  }

  private static String fileOf(String id) {
    return FileNames.of(id) + ".json";
  }

  @Override
  public String toString() {
    return "Rebalance of " + id; // The config may be secret.
  }
}
