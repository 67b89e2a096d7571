package dev.gale.nimbus.lifecycle;

import dev.gale.blob.BlobFiles;
import dev.gale.bridge.ClassPath;
import dev.gale.bridge.Deployment;
import dev.gale.bridge.RefusedException;
import dev.gale.bridge.cluster.Cluster;
import dev.gale.bridge.cluster.Hosting;
import dev.gale.bridge.cluster.Job;
import dev.gale.bridge.state.Restore;
import dev.gale.console.Console;
import dev.gale.control.Control;
import dev.gale.guard.JarCheck;
import dev.gale.loader.TopologyClassLoader;
import dev.gale.nimbus.admission.JvmSettings;
import dev.gale.nimbus.jars.LocalJars;
import dev.gale.nimbus.jars.SentJar;
import dev.gale.nimbus.jars.StoredJars;
import dev.gale.nimbus.topologies.Rebalance;
import dev.gale.nimbus.topologies.RunningTopology;
import dev.gale.plan.Plan;
import dev.gale.store.StorageCalls;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gathers a topology's jars, keeps them while it runs, and deploys it.
 *
 * @param classPath this process's own
 */
public record Launcher(Cluster cluster, ClassPath classPath) {

  /** The uploaded jar or else this process's own, and then the blobs that it depends on. */
  LocalJars gather(@Nullable SentJar jar, List<String> dependencies) {
    LocalJars jars = new LocalJars(jar == null ? classPath.user() : List.of());
    try {
      StorageCalls.run("copy the topology's jars", () -> fill(jars, jar, dependencies));
      return jar == null
          ? jars
          : StorageCalls.get("link the topology's jars", () -> jar.linked(jars));
    } catch (RuntimeException e) {
      jars.close();
      throw e;
    }
  }

  private void fill(LocalJars jars, @Nullable SentJar jar, List<String> dependencies)
      throws IOException {
    if (jar != null) {
      Path file = jars.add("stormjar.jar");
      jar.upload().copyTo(file);
      JarCheck.requireWhole(file, "The uploaded file");
    } else if (!dependencies.isEmpty() && isEmbedded()) {
      throw new RefusedException(
          "It depends on jars in the blob store, which an embedded run cannot add to its class"
              + " path. Pass them with --jars.");
    }
    for (String key : dependencies) {
      try (var blob = new BlobFiles(cluster.storage()).open(key)) {
        Path file = jars.add(key);
        Files.copy(blob.content(), file);
        JarCheck.requireWhole(file, "Its dependency " + key);
      }
    }
  }

  /** Jars that an embedded run has loaded last as long as its cluster, so they need no copy. */
  void keep(String id, LocalJars jars, List<String> ownBlobs) {
    if (jars.hasCopies() || !isEmbedded()) {
      StorageCalls.run(
          "store the topology's jars", () -> stored().save(id, jars.files(), ownBlobs));
    }
  }

  /** The jars that {@link #keep} stored. */
  boolean keeps(String id) {
    return isEmbedded() || StorageCalls.get("read the topology's jars", () -> stored().has(id));
  }

  LocalJars fetch(String id) {
    Optional<LocalJars> kept =
        StorageCalls.get("read the topology's jars", () -> stored().fetch(id));
    if (kept.isEmpty() && !isEmbedded()) {
      throw new RefusedException(
          "Its jars are not in the storage. Reach the cluster as the submit did: through the same"
              + " server, or with the same address and $GALE_DIR, or with the same gale.storage.dir if it had one. Or kill the topology and submit it again.");
    }
    return kept.orElseGet(() -> new LocalJars(classPath.user()));
  }

  /** Returns the keys of its own blobs. It has ended, so a failure need not fail the caller. */
  List<String> discard(String id) {
    try {
      return stored().delete(id);
    } catch (IOException e) {
      Console.LOG.warn("Cannot delete the stored jars of {}: {}", id, e.toString(), e);
      return List.of();
    }
  }

  /** Returns the keys of the own blobs of the topologies that it discards. */
  public List<String> sweep(List<RunningTopology> running) {
    try {
      return stored()
          .sweep(
              running.stream()
                  .flatMap(
                      topology ->
                          Stream.concat(
                              Stream.of(topology.id()),
                              topology.rebalance().map(r -> Rebalance.nextJarsOf(r.id())).stream()))
                  .toList(),
              Instant.now());
    } catch (IOException e) {
      Console.LOG.warn("Cannot tidy the storage: {}", e.toString(), e);
      return List.of();
    }
  }

  Job deploy(Plan plan, Control control, LocalJars jars, @Nullable Restore restore) {
    return start(local -> deployment(plan, control, local, restore), jars, cluster::deploy);
  }

  Job redeploy(
      Plan plan,
      Map<String, String> flinkOptions,
      Control control,
      LocalJars jars,
      @Nullable Restore restore) {
    return start(
        local -> deployment(plan, control, local, restore),
        jars,
        (deployment, loader) -> cluster.redeploy(deployment, flinkOptions, loader));
  }

  private Job start(
      Function<LocalJars, Deployment> describe,
      LocalJars jars,
      BiFunction<Deployment, ClassLoader, Job> flink) {
    if (jars.hasCopies() && isEmbedded()) {
      return startInOwnLoader(
          describe, StorageCalls.get("copy the topology's jars", jars::copy), flink);
    }
    return flink.apply(describe.apply(jars), getClass().getClassLoader());
  }

  /** An embedded cluster ships nothing, so the jars must stay open for as long as the job runs. */
  @SuppressWarnings("FutureReturnValueIgnored") // The clean-up does not throw.
  private Job startInOwnLoader(
      Function<LocalJars, Deployment> describe,
      LocalJars jars,
      BiFunction<Deployment, ClassLoader, Job> flink) {
    Deployment deployment = describe.apply(jars);
    var loader = new TopologyClassLoader(deployment.classPath(), Cluster.class.getClassLoader());
    Runnable cleanUp =
        () -> {
          try (jars) {
            loader.close();
          } catch (IOException e) {
            Console.LOG.warn("Cannot close the jars of {}", deployment.id(), e);
          }
        };
    try {
      Job job = flink.apply(deployment, loader);
      job.termination().whenComplete((nothing, error) -> cleanUp.run());
      return job;
    } catch (RuntimeException e) {
      cleanUp.run();
      throw e;
    }
  }

  private Deployment deployment(
      Plan plan, Control control, LocalJars jars, @Nullable Restore restore) {
    return plan.toDeployment(
        new ClassPath(classPath.platform(), jars.files()),
        JvmSettings.setupOf(plan),
        control.toBytes(),
        restore);
  }

  boolean isEmbedded() {
    return cluster.hosting() == Hosting.EMBEDDED;
  }

  private StoredJars stored() {
    return new StoredJars(cluster.storage());
  }
}
