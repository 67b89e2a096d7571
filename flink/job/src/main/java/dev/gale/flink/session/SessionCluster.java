package dev.gale.flink.session;

import static java.util.stream.Collectors.toMap;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.Deployment;
import dev.gale.bridge.Storage;
import dev.gale.bridge.cluster.Cluster;
import dev.gale.bridge.cluster.Hosting;
import dev.gale.bridge.cluster.Job;
import dev.gale.bridge.cluster.Machine;
import dev.gale.bridge.cluster.SavedStates;
import dev.gale.bridge.logs.LogFolder;
import dev.gale.bridge.logs.LogSource;
import dev.gale.flink.Target;
import dev.gale.flink.control.Launch;
import dev.gale.flink.job.DiskReserve;
import dev.gale.flink.job.FlinkJob;
import dev.gale.flink.job.JobWatch;
import dev.gale.flink.job.UndoOnExit;
import dev.gale.flink.logs.TaskManagerLogs;
import dev.gale.flink.rest.RestApi;
import dev.gale.flink.rest.TaskManagers;
import dev.gale.flink.ship.JarsInStorage;
import dev.gale.flink.ship.JobJar;
import dev.gale.flink.state.CheckpointRoot;
import dev.gale.flink.storage.FlinkStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.apache.flink.api.common.JobID;
import org.apache.flink.client.program.rest.RestClusterClient;
import org.apache.flink.configuration.CheckpointingOptions;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A Flink session cluster. A topology goes to it as a job jar that the JobManager runs, so the job
 * is built from that cluster's own Flink classes.
 */
public final class SessionCluster implements Cluster {
  private static final Logger LOG = LoggerFactory.getLogger(SessionCluster.class);

  /** These say how to reach the cluster. They may be secret, and mean nothing to a job. */
  private static final List<String> CLIENT_OPTIONS =
      List.of("rest.", "security.", "high-availability");

  /**
   * What the cluster's machines have.
   *
   * @param isStorageShared whether they can reach {@code storage}
   * @param isInstalled whether they have a jar at the same path, so that it need not be sent
   */
  public record Site(
      Hosting hosting,
      FlinkStorage storage,
      boolean isStorageShared,
      Predicate<Path> isInstalled,
      OptionalInt zooKeeperPort) {

    /** Whether this process, the JobManager and the TaskManagers have the storage on their disk. */
    boolean isOnOneDisk() {
      return hosting == Hosting.LOCAL_CLUSTER && storage.localFolder().isPresent();
    }
  }

  private final RestApi api;
  private final RestClusterClient<String> client;
  private final JobWatch watch;
  private final Target.Settings settings;
  private final Site site;
  private final Map<JobID, Job> known = new ConcurrentHashMap<>();
  private final Set<JobID> starting = ConcurrentHashMap.newKeySet();
  private final CompletableFuture<Void> closed = new CompletableFuture<>();
  private volatile Set<JobID> ended = Set.of();

  public SessionCluster(RestAddress address, Target.Settings settings, Site site) {
    this.settings = settings;
    this.site = site;
    api = address.api();
    client = address.newClient();
    watch = new JobWatch(client);
  }

  @Override
  public Job deploy(Deployment deployment, ClassLoader submitterLoader) {
    return start(deployment, settings.flinkOptions(), /* isSuccessor= */ false);
  }

  @Override
  public Map<String, String> admitSuccessor(Job job, int workers) {
    Deployment running = job.deployment();
    Requirements.check(api, new Requirements.Demand(running.name(), workers, running.workers()));
    return forJob(settings.optionsAfter(job));
  }

  @Override
  public Job redeploy(
      Deployment deployment, Map<String, String> flinkOptions, ClassLoader submitterLoader) {
    return start(deployment, flinkOptions, /* isSuccessor= */ true);
  }

  /** An interrupted rebalance is finished and not undone, so a successor's job may stay. */
  private Job start(Deployment deployment, Map<String, String> options, boolean isSuccessor) {
    String name = deployment.name();
    Requirements.check(api, new Requirements.Demand(name, deployment.workers(), 0));
    Launch launch =
        Launch.of(deployment, withCheckpointRoot(deployment, forJob(options)), sharedRoot());
    JobID id = JobID.fromHexString(launch.id());
    JarRun run = new JarRun(api, launch);
    AutoCloseable undo =
        () -> {
          run.abandon();
          settings.progress().accept("Interrupted. Cleaning up after " + name);
          run.takeBack(/* keepJob= */ isSuccessor);
          if (!isSuccessor) {
            tidyUpAfter(id);
          }
        };
    starting.add(id);
    try (var unused = UndoOnExit.whileStarting(name, undo)) {
      try {
        upload(launch, run);
        run.run();
      } catch (ClusterException e) {
        tidyUpAfter(id);
        throw e;
      }
      settings.progress().accept("Waiting for the workers of " + name);
      // A restore may be long, and meanwhile the topology must be listed, so that it can be killed.
      Job job = FlinkJob.awaitStart(watch, id, launch, restoring -> known.put(id, restoring));
      if (site.isOnOneDisk()) {
        DiskReserve.setAside(launch);
      }
      known.put(id, job);
      return job;
    } finally {
      starting.remove(id);
    }
  }

  private @Nullable String sharedRoot() {
    return site.isStorageShared() ? site.storage().root() : null;
  }

  private Map<String, String> withCheckpointRoot(
      Deployment deployment, Map<String, String> options) {
    if (deployment.checkpointing() == null
        || CheckpointRoot.of(options, sharedRoot()).uri() != null) {
      return options;
    }
    String key = CheckpointingOptions.CHECKPOINTS_DIRECTORY.key();
    String clusters = CheckpointRoot.of(Requirements.optionsOf(api), null).uri();
    if (clusters == null) {
      throw new ClusterException(
          "%s keeps its state in checkpoints, and the cluster at %s has no directory for them. Name a durable one that all its machines reach, with -D %s=URI or gale.storage.dir."
              .formatted(deployment.name(), api.address(), key),
          null);
    }
    Map<String, String> all = new HashMap<>(options);
    all.put(key, clusters);
    return all;
  }

  @Override
  public SavedStates savedStates() {
    CheckpointRoot own = CheckpointRoot.of(settings.flinkOptions(), sharedRoot());
    return own.uri() != null ? own : own.asSetBy(Requirements.optionsOf(api));
  }

  private static Map<String, String> forJob(Map<String, String> options) {
    return options.entrySet().stream()
        .filter(option -> CLIENT_OPTIONS.stream().noneMatch(option.getKey()::startsWith))
        .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  private void upload(Launch launch, JarRun run) {
    String name = launch.deployment().name();
    Path jar = settings.scratch().resolve("job-" + launch.id() + ".jar");
    try {
      try {
        if (site.isOnOneDisk() && JarsInStorage.suits(site.storage())) {
          Launch stored = JarsInStorage.put(launch, site.storage(), site.isInstalled());
          List<String> copies = stored.deployment().classPath().user();
          JobJar.write(
              stored, jar, site.isInstalled().or(file -> copies.contains(file.toString())));
        } else {
          JobJar.write(launch, jar, site.isInstalled());
        }
        long megabytes = Math.max(1, Files.size(jar) >> 20);
        settings
            .progress()
            .accept("Uploading %s (%d MB) to %s".formatted(name, megabytes, api.address()));
        run.upload(jar);
      } finally {
        Files.deleteIfExists(jar);
      }
    } catch (IOException e) {
      throw new ClusterException("Cannot pack the jars of " + name + ": " + e, e);
    }
  }

  @Override
  public List<Job> jobs() {
    var listed = FlinkJob.persist(watch::listJobs, closed, "list the jobs at " + api.address());
    listed = listed.stream().filter(job -> job.name().startsWith(FlinkJob.NAME_PREFIX)).toList();
    Set<JobID> endedNow = new HashSet<>();
    for (JobWatch.Listed job : listed) {
      JobID id = job.id();
      if (job.state().isGloballyTerminalState()) {
        known.remove(id);
        if (!ended.contains(id)) {
          tidyUpAfter(id);
        }
        endedNow.add(id);
      } else if (!starting.contains(id) && !known.containsKey(id)) {
        FlinkJob.attach(watch, id).ifPresent(found -> known.putIfAbsent(id, found));
      }
    }
    ended = endedNow;
    // A known job that is not listed is being recovered, until the watch says otherwise.
    known.values().removeIf(job -> job.termination().isDone());
    return known.values().stream().sorted(Comparator.comparing(Job::submittedAt)).toList();
  }

  /** A job may have ended with no client watching. */
  private void tidyUpAfter(JobID id) {
    try {
      if (site.isStorageShared()) {
        site.storage().delete(Launch.folderOf(id.toHexString()));
      }
    } catch (IOException e) {
      LOG.warn("Could not remove the folder of the job {}", id, e);
    }
  }

  @Override
  public List<Machine> machines() {
    return TaskManagers.of(api);
  }

  @Override
  public LogSource logs() {
    return site.hosting() == Hosting.LOCAL_CLUSTER
        ? LogFolder.ofLocalCluster(settings.galeDir())
        : new TaskManagerLogs(api);
  }

  @Override
  public Hosting hosting() {
    return site.hosting();
  }

  @Override
  public Storage storage() {
    return site.storage();
  }

  @Override
  public boolean sharesStorageWithWorkers() {
    return site.isStorageShared();
  }

  @Override
  public OptionalInt zooKeeperPort() {
    return site.zooKeeperPort();
  }

  @Override
  public void close() {
    closed.complete(null);
    client.close();
  }
}
