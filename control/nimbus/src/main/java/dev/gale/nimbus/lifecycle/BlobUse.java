package dev.gale.nimbus.lifecycle;

import static org.apache.storm.blobstore.BlobStoreAclHandler.READ;
import static org.apache.storm.blobstore.BlobStoreAclHandler.WRITE;

import dev.gale.blob.Blob;
import dev.gale.blob.BlobLink;
import dev.gale.blob.BlobStore;
import dev.gale.bridge.ClusterException;
import dev.gale.bridge.RefusedException;
import dev.gale.bridge.cluster.Hosting;
import dev.gale.console.Console;
import dev.gale.nimbus.topologies.Rebalance;
import dev.gale.nimbus.topologies.RunningTopology;
import dev.gale.nimbus.topologies.Topologies;
import dev.gale.plan.Plan;
import dev.gale.plan.Submission;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.storm.generated.AuthorizationException;
import org.apache.storm.generated.KeyNotFoundException;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.utils.WrappedIllegalStateException;
import org.apache.storm.utils.WrappedKeyNotFoundException;
import org.jspecify.annotations.Nullable;

/** Checks which blobs a topology may use, and tells running topologies of new versions. */
public record BlobUse(BlobStore blobs, Topologies topologies) {

  /** The blobs that join the class path, in order. */
  static List<String> dependenciesOf(StormTopology topology) {
    return Stream.concat(
            orNone(topology.get_dependency_jars()).stream(),
            orNone(topology.get_dependency_artifacts()).stream())
        .toList();
  }

  /** StormSubmitter uploads these anew for each submit, and leaves it to Nimbus to delete them. */
  static List<String> ownBlobsOf(StormTopology topology) {
    return orNone(topology.get_dependency_jars());
  }

  void checkDependencies(StormTopology topology) throws AuthorizationException {
    for (String key : ownBlobsOf(topology)) {
      requireOwn(require(key, READ | WRITE)); // They are deleted with the topology.
    }
    for (String key : orNone(topology.get_dependency_artifacts())) {
      requireOwn(require(key, READ));
    }
  }

  /**
   * An artifact's key follows from its coordinates, and Storm's client takes what it finds there.
   */
  private static void requireOwn(Blob jar) {
    if (BlobStore.isOfAnotherUser(jar)) {
      throw new RefusedException(
          "Its dependency '%s' is a blob that %s wrote, and so may hold any code. Submit it with `gale jar`, or give that file with --jars in place of --artifacts."
              .formatted(jar.key(), jar.writer()));
    }
  }

  void checkLinks(Plan plan) throws AuthorizationException {
    List<BlobLink> links = BlobLink.allOf(plan.submission().conf());
    if (links.isEmpty()) {
      return;
    }
    Optional<String> obstacle = whyNoLinks();
    if (obstacle.isPresent()) {
      throw new RefusedException(obstacle.get());
    }
    for (BlobLink link : links) {
      require(link.key(), READ);
    }
  }

  /** StormSubmitter asks for each linked blob before it submits, so this is all its user sees. */
  public KeyNotFoundException explain(KeyNotFoundException missing) {
    return topologies.cluster().hosting() == Hosting.EMBEDDED
        ? new WrappedKeyNotFoundException(missing.get_msg() + ". " + whyNoLinks().orElseThrow())
        : missing;
  }

  private Optional<String> whyNoLinks() {
    String cannot = "topology.blobstore.map cannot be honoured here: ";
    if (topologies.cluster().hosting() == Hosting.EMBEDDED) {
      return Optional.of(
          cannot
              + "an embedded run has no blob store that outlives it. Put the files in the topology's jar or on a path that it reads, or run it on a cluster.");
    }
    return topologies.cluster().sharesStorageWithWorkers()
        ? Optional.empty()
        : Optional.of(
            cannot
                + "the workers cannot reach the blob store. Set gale.storage.dir to a file system that they share.");
  }

  /**
   * Tells the topologies that link the blob. The server's timer retries those that do not answer.
   */
  public void announce(String key) {
    topologies.all().stream()
        .filter(topology -> linksOf(topology).anyMatch(link -> link.key().equals(key)))
        .forEach(this::announceTo);
  }

  /** Brings the versions in the topology's control state up to date. */
  public void announceTo(RunningTopology topology) {
    try {
      Map<String, Long> latest = versionsFor(topology.submission());
      if (!latest.isEmpty()
          && topology.job().isPresent()
          && !topology.control().map(known -> known.blobVersions().equals(latest)).orElse(false)) {
        topologies.change(
            topology.id(), control -> control.withBlobVersions(versionsFor(topology.submission())));
      }
    } catch (NotAliveException ended) {
      // It needs no blobs any more.
    } catch (ClusterException | RefusedException e) {
      Console.LOG.warn(
          "Topology '{}' has not heard of its new blobs: {}", topology.name(), e.getMessage(), e);
    }
  }

  Map<String, Long> versionsFor(Submission submission) {
    Map<String, Long> versions = new HashMap<>();
    for (BlobLink link : BlobLink.allOf(submission.conf())) {
      blobs.find(link.key()).ifPresent(blob -> versions.put(blob.key(), blob.version()));
    }
    return versions;
  }

  public void delete(String key)
      throws AuthorizationException,
          KeyNotFoundException,
          org.apache.storm.generated.IllegalStateException {
    blobs.require(key, WRITE);
    List<String> users = usersOf(key);
    if (!users.isEmpty()) {
      throw new WrappedIllegalStateException(
          "The blob '%s' is in use by %s. Kill that first."
              .formatted(key, String.join(", ", users)));
    }
    blobs.delete(key);
  }

  void deleteUnused(List<String> keys) {
    for (String key : keys) {
      if (usersOf(key).isEmpty()) {
        blobs.delete(key);
      }
    }
  }

  private List<String> usersOf(String key) {
    return topologies.all().stream()
        .filter(
            topology ->
                dependenciesOf(topology.submission().topology()).contains(key)
                    || linksOf(topology).anyMatch(link -> link.key().equals(key)))
        .map(RunningTopology::name)
        .toList();
  }

  /** Also those that it will have after a rebalance. */
  private static Stream<BlobLink> linksOf(RunningTopology topology) {
    return Stream.concat(
            Stream.of(topology.submission()), topology.rebalance().map(Rebalance::next).stream())
        .flatMap(submission -> BlobLink.allOf(submission.conf()).stream());
  }

  private Blob require(String key, int access) throws AuthorizationException {
    try {
      return blobs.require(key, access);
    } catch (KeyNotFoundException e) {
      throw new RefusedException(
          "It needs the blob '%s', which does not exist. Create it with `gale blobstore create`."
              .formatted(key),
          e);
    }
  }

  private static List<String> orNone(@Nullable List<String> keys) {
    return Objects.requireNonNullElse(keys, List.of());
  }
}
