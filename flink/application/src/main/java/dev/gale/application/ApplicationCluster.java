package dev.gale.application;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.Deployment;
import dev.gale.bridge.Storage;
import dev.gale.bridge.cluster.Cluster;
import dev.gale.bridge.cluster.Hosting;
import dev.gale.bridge.cluster.Job;
import dev.gale.bridge.cluster.SavedStates;
import dev.gale.flink.Target;
import dev.gale.flink.control.Launch;
import dev.gale.flink.job.UndoOnExit;
import dev.gale.flink.ship.JobJar;
import dev.gale.flink.state.CheckpointRoot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.util.FileUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs each topology as a Flink application of its own. The scheduler knows which ones run. */
public final class ApplicationCluster implements Cluster {
  private static final Logger LOG = LoggerFactory.getLogger(ApplicationCluster.class);

  private final Scheduler scheduler;
  private final Target.Settings settings;
  private final LaunchRecords records;

  /** By launch id. They are kept for their connections. */
  private final Map<String, ApplicationJob> known = new ConcurrentHashMap<>();

  /** Closing the cluster closes {@code scheduler}. */
  public ApplicationCluster(Scheduler scheduler, Target.Settings settings) {
    this.scheduler = scheduler;
    this.settings = settings;
    records = new LaunchRecords(scheduler.storage());
  }

  @Override
  public Job deploy(Deployment deployment, ClassLoader submitterLoader) {
    scheduler.check(settings.flinkOptions());
    return launch(deployment, scheduler.clientOptions().anchored(settings.flinkOptions()));
  }

  /** A scheduler does not tell beforehand whether it will find room. */
  @Override
  public Map<String, String> admitSuccessor(Job job, int workers) {
    Map<String, String> options = scheduler.clientOptions().anchored(settings.optionsAfter(job));
    scheduler.clientOptions().requireFiles(job.deployment().name(), options);
    scheduler.check(options);
    return options;
  }

  @Override
  public Job redeploy(
      Deployment deployment, Map<String, String> flinkOptions, ClassLoader submitterLoader) {
    return launch(
        deployment, scheduler.clientOptions().withAccessOf(settings.flinkOptions(), flinkOptions));
  }

  private Job launch(Deployment deployment, Map<String, String> options) {
    Launch launch = Launch.of(deployment, options, scheduler.storage().root());
    ApplicationJob job = new ApplicationJob(launch, scheduler.applicationOf(launch), records);
    try (var unused = UndoOnExit.whileStarting(deployment.name(), job::remove)) {
      return Failures.attempt("Could not deploy " + deployment.name(), () -> start(launch, job));
    } catch (ClusterException e) {
      throw undo(job, e);
    }
  }

  private Job start(Launch launch, ApplicationJob job) throws IOException {
    Deployment deployment = launch.deployment();
    StartWatch watch = job.newStartWatch();
    Path folder = Files.createTempDirectory(settings.scratch(), "launch-");
    try {
      Path jobJar = folder.resolve("gale-job.jar");
      JobJar.write(launch, jobJar);
      records.write(launch);
      known.put(launch.id(), job);
      job.application().submit(jobJar, folder, watch);
    } finally {
      FileUtils.deleteDirectoryQuietly(folder.toFile());
    }
    settings.progress().accept("Waiting for the workers of " + deployment.name());
    job.awaitStart(watch);
    job.savepoints().tidy();
    return job;
  }

  /** Returns what to throw. */
  private static ClusterException undo(ApplicationJob job, ClusterException failure) {
    boolean wasInterrupted = Thread.interrupted();
    try {
      job.remove();
      return failure;
    } catch (ClusterException e) {
      return new ClusterException(
          failure.getMessage() + "\nPart of it may be left. " + e.getMessage(), failure);
    } finally {
      if (wasInterrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  @Override
  public List<Job> jobs() {
    Set<String> live = scheduler.liveLaunches();
    known.forEach(
        (id, job) -> {
          if (!live.contains(id) && known.remove(id, job)) {
            job.disconnect();
          }
        });
    return live.stream()
        .<Job>flatMap(id -> find(id).stream())
        .sorted(Comparator.comparing(Job::submittedAt))
        .toList();
  }

  private Optional<ApplicationJob> find(String launchId) {
    ApplicationJob cached = known.get(launchId);
    if (cached != null) {
      return Optional.of(cached);
    }
    Optional<Launch> launch = records.read(launchId);
    if (launch.isEmpty()) {
      LOG.info("Launch {} is not listed, since {} does not hold it", launchId, records.root());
    }
    return launch.map(
        found ->
            known.computeIfAbsent(
                launchId,
                id -> new ApplicationJob(found, scheduler.applicationOf(found), records)));
  }

  @Override
  public SavedStates savedStates() {
    return CheckpointRoot.of(settings.flinkOptions(), scheduler.storage().root());
  }

  @Override
  public Hosting hosting() {
    return Hosting.DEDICATED;
  }

  @Override
  public Storage storage() {
    return scheduler.storage();
  }

  @Override
  public void close() {
    known.values().forEach(ApplicationJob::close);
    scheduler.close();
  }
}
