package dev.gale.nimbus.topologies;

import dev.gale.bridge.Deployment;
import dev.gale.bridge.Storage;
import dev.gale.bridge.cluster.Job;
import dev.gale.bridge.state.Checkpointing;
import dev.gale.bridge.state.Restore;
import dev.gale.plan.Submission;
import dev.gale.store.Damage;
import dev.gale.store.Document;
import dev.gale.store.FileNames;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.storm.Config;
import org.jspecify.annotations.Nullable;

/**
 * The job that last ran under a name, if it had managed state. It is stored before that job takes a
 * tuple, and outlives it, so that the next submit knows whose checkpoint holds all that was acked.
 *
 * @param id the topology's
 * @param folder the job's {@link Job#checkpointFolder}
 * @param start what it started from, which is its state until its first checkpoint
 */
public record LastRun(String id, String owner, String folder, @Nullable Restore start) {
  private static final String FOLDER = "runs";

  /** Makes {@code job} the last run of its name. */
  static void record(Storage storage, Job job) throws IOException {
    Deployment deployment = job.deployment();
    Checkpointing checkpointing = deployment.checkpointing();
    Optional<String> folder = job.checkpointFolder();
    if (checkpointing == null || !checkpointing.hasState() || folder.isEmpty()) {
      storage.delete(pathOf(deployment.name()));
      return;
    }
    Map<String, Object> fields = new HashMap<>();
    fields.put("id", deployment.id());
    fields.put("owner", ownerOf(Submission.fromBytes(deployment.submission())));
    fields.put("checkpoints", folder.get());
    if (checkpointing.restore() != null) {
      fields.put("start", StateTransfer.fieldsOf(checkpointing.restore()));
    }
    Document.write(storage, pathOf(deployment.name()), fields);
  }

  /** Empty also if the record is damaged. */
  public static Optional<LastRun> of(Storage storage, String name) throws IOException {
    return Damage.skipping(
        storage,
        pathOf(name),
        stored ->
            new LastRun(
                stored.text("id"),
                stored.text("owner"),
                stored.text("checkpoints"),
                stored.has("start") ? StateTransfer.restoreIn(stored.child("start")) : null));
  }

  public static String ownerOf(Submission submission) {
    return String.valueOf(submission.conf().get(Config.TOPOLOGY_SUBMITTER_USER));
  }

  private static String pathOf(String name) {
    return FOLDER + "/" + FileNames.of(name) + ".json";
  }
}
