package dev.gale.fleet.migrate;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.Deadline;
import dev.gale.bridge.RefusedException;
import dev.gale.fleet.Blobs;
import dev.gale.fleet.storm.Executor;
import dev.gale.fleet.storm.Listed;
import dev.gale.fleet.storm.SavedTopology;
import dev.gale.fleet.storm.StormNimbus;
import dev.gale.serialized.KafkaStarts;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.Utils;

/** A topology's place on Storm. */
record StormSide(StormNimbus storm, SavedTopology saved, Duration startLimit) implements Side {
  /** Nimbus does not say when a killed topology's workers have closed their spouts. */
  private static final Duration WORKERS_END = Duration.ofSeconds(3);

  /** In the config of one that has gone back: the id under which it had left. */
  private static final String FORMER_ID = "topology.gale.former.id";

  /**
   * Refuses another topology of that name, which a move must neither kill nor take for this one.
   */
  @Override
  public Optional<String> status() {
    Optional<Listed> listed = storm.find(saved.name());
    if (listed.isPresent()
        && !listed.get().status().equals(Listed.KILLED)
        && !isSaved(listed.get().id())) {
      throw new RefusedException(
          "Storm runs another topology of that name. To keep that one, kill this one on Gale, and delete %s."
              .formatted(saved.folder()));
    }
    return listed.map(Listed::status);
  }

  private boolean isSaved(String id) {
    return id.equals(saved.id())
        || saved
            .id()
            .equals(
                Utils.parseJson(storm.call(nimbus -> nimbus.getTopologyConf(id))).get(FORMER_ID));
  }

  /** Storm gives it a new id, under which its Kafka spouts must not rewind or skip. */
  @Override
  public void stage() {
    StormTopology topology = KafkaStarts.forNewId(saved.topology());
    storm.call(nimbus -> restoreBlobs(new Blobs(nimbus), topology));
    Map<String, Object> conf = new HashMap<>(saved.conf());
    conf.remove(Config.STORM_ID);
    conf.remove(Config.TOPOLOGY_USERS, Collections.singletonList(null));
    conf.put(FORMER_ID, saved.id());
    storm.submitInactive(saved.name(), saved.jars().get(0), conf, topology);
  }

  private StormTopology restoreBlobs(Blobs blobs, StormTopology topology)
      throws TException, IOException {
    List<String> ownJars =
        Objects.requireNonNullElse(saved.topology().get_dependency_jars(), List.of());
    topology.unset_dependency_jars();
    for (String key :
        Stream.concat(saved.dependencies().stream(), saved.linkedBlobs().stream()).toList()) {
      if (ownJars.contains(key)) {
        // Storm deletes the old key some minutes after the kill, whoever uses it by then.
        String newKey = "dep-" + UUID.randomUUID() + ".jar";
        blobs.create(newKey, saved.blob(key), saved.blobMeta(key));
        topology.add_to_dependency_jars(newKey);
      } else if (!blobs.has(key)) {
        blobs.create(key, saved.blob(key), saved.blobMeta(key));
      }
    }
    return topology;
  }

  @Override
  public void awaitWorkers() {
    String id = storm.find(saved.name()).map(Listed::id).orElse(saved.name());
    boolean areUp =
        Deadline.after(startLimit, "Storm's workers")
            .await(
                () -> {
                  List<Executor> executors = storm.executorsOf(id);
                  return !executors.isEmpty() && executors.stream().allMatch(Executor::isUp);
                });
    if (!areUp) {
      throw new ClusterException(
          "Storm has not started its workers in %d s. Has it free slots?"
              .formatted(startLimit.toSeconds()),
          null);
    }
  }

  @Override
  public void activate() {
    storm.activate(saved.name());
  }

  /** Storm has no verdict. */
  @Override
  public void awaitHealthy() {
    awaitWorkers();
  }

  @Override
  public void kill(KillOptions options) {
    storm.kill(saved.name(), options);
  }

  @Override
  public void awaitLastCommit() throws InterruptedException {
    Thread.sleep(WORKERS_END.toMillis());
  }

  @Override
  public String toString() {
    return "Storm";
  }
}
