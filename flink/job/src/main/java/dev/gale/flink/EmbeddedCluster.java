package dev.gale.flink;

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
import dev.gale.flink.control.Launch;
import dev.gale.flink.guard.RestGuard;
import dev.gale.flink.job.FlinkJob;
import dev.gale.flink.job.JobTranslator;
import dev.gale.flink.rest.FlinkCalls;
import dev.gale.flink.rest.RestApi;
import dev.gale.flink.rest.TaskManagers;
import dev.gale.flink.state.CheckpointRoot;
import dev.gale.flink.storage.FlinkStorage;
import dev.gale.flink.task.SharedLoaders;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import org.apache.flink.api.common.JobID;
import org.apache.flink.client.program.MiniClusterClient;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.configuration.WebOptions;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.TemporaryClassLoaderContext;
import org.jspecify.annotations.Nullable;

/** Flink inside this JVM, listening on loopback only. */
public final class EmbeddedCluster implements Cluster {
  private static final String LOOPBACK = "127.0.0.1";

  /** An unused slot costs nothing here, since all share the JVM's heap. */
  private static final int SLOTS_PER_TASK_MANAGER = 512;

  private final MiniCluster flink;
  private final Configuration config;
  private final Map<String, String> flinkOptions;
  private final FlinkStorage storage;
  private final List<Job> jobs = new CopyOnWriteArrayList<>();
  private final Semaphore freeSlots;
  private @Nullable RestApi api;

  private EmbeddedCluster(
      MiniCluster flink,
      Configuration config,
      Map<String, String> flinkOptions,
      FlinkStorage storage,
      int slots) {
    this.flinkOptions = Map.copyOf(flinkOptions);
    this.storage = storage;
    this.flink = flink;
    this.config = config;
    freeSlots = new Semaphore(slots);
  }

  /**
   * Starts Flink with all its files under {@code directory}.
   *
   * @param taskManagers with more than one, frames between them cross real sockets
   * @param flinkOptions they beat Gale's defaults, for the cluster and for each job
   */
  public static EmbeddedCluster start(
      Path directory, int taskManagers, Map<String, String> flinkOptions) {
    try (var unused = hostLoader()) {
      Configuration config = defaults(directory.toAbsolutePath());
      config.addAll(Configuration.fromMap(flinkOptions));
      int slots = config.get(TaskManagerOptions.NUM_TASK_SLOTS);
      MiniCluster flink =
          new MiniCluster(
              new MiniClusterConfiguration.Builder()
                  .setConfiguration(config)
                  .setNumTaskManagers(taskManagers)
                  .setNumSlotsPerTaskManager(slots)
                  .build());
      flink.start();
      FlinkStorage storage = FlinkStorage.local(directory.resolve("storage"));
      return new EmbeddedCluster(flink, config, flinkOptions, storage, taskManagers * slots);
    } catch (Exception e) {
      throw new ClusterException("Embedded Flink could not start: " + e.getMessage(), e);
    }
  }

  private static Configuration defaults(Path directory) throws IOException {
    String scratch = Files.createDirectories(directory.resolve("tmp")).toString();
    Configuration config = Configuration.fromMap(RestGuard.OPTIONS);
    config.set(CoreOptions.TMP_DIRS, scratch);
    config.set(WebOptions.TMP_DIR, scratch);
    config.set(
        CheckpointingOptions.CHECKPOINTS_DIRECTORY, "file://" + directory.resolve("checkpoints"));
    List.of(
            JobManagerOptions.ADDRESS,
            JobManagerOptions.BIND_HOST,
            RestOptions.ADDRESS,
            RestOptions.BIND_ADDRESS,
            TaskManagerOptions.HOST,
            TaskManagerOptions.BIND_HOST)
        .forEach(address -> config.set(address, LOOPBACK));
    config.set(RestOptions.BIND_PORT, "0");
    config.set(WebOptions.SUBMIT_ENABLE, false);
    config.set(TaskManagerOptions.NUM_TASK_SLOTS, SLOTS_PER_TASK_MANAGER);
    config.set(
        TaskManagerOptions.TASK_MANAGER_LOAD_BALANCE_MODE,
        TaskManagerOptions.TaskManagerLoadBalanceMode.SLOTS);
    // Each edge holds a few buffers for each pair of workers, so many small ones go furthest.
    config.set(TaskManagerOptions.MEMORY_SEGMENT_SIZE, MemorySize.parse("8kb"));
    config.set(TaskManagerOptions.NETWORK_MEMORY_MIN, MemorySize.parse("128mb"));
    config.set(TaskManagerOptions.NETWORK_MEMORY_MAX, MemorySize.parse("128mb"));
    return config;
  }

  /** Flink looks up its plug-ins in the context loader, which may be a topology's. */
  private static TemporaryClassLoaderContext hostLoader() {
    return TemporaryClassLoaderContext.of(EmbeddedCluster.class.getClassLoader());
  }

  /** The address of Flink's REST API. */
  public URI webAddress() {
    return flink.getRestAddress().join();
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The clean-up cannot fail.
  public Job deploy(Deployment deployment, ClassLoader submitterLoader) {
    try (var unused = hostLoader()) {
      Launch launch = Launch.of(deployment, flinkOptions, storage.root());
      StreamExecutionEnvironment environment = new StreamExecutionEnvironment(config);
      JobTranslator.translate(launch, environment);
      JobGraph graph = environment.getStreamGraph().getJobGraph();
      takeSlots(deployment);
      String jobId = graph.getJobID().toHexString();
      SharedLoaders.share(jobId, submitterLoader);
      Runnable cleanUp =
          () -> {
            SharedLoaders.withdraw(jobId);
            freeSlots.release(deployment.workers());
          };
      try {
        MiniClusterClient client = new MiniClusterClient(config, flink);
        JobID id = FlinkCalls.await(client.submitJob(graph), "submit " + deployment.name());
        FlinkJob job = FlinkJob.awaitStart(client, id, launch);
        jobs.add(job);
        job.termination()
            .whenComplete(
                (result, failure) -> {
                  jobs.remove(job);
                  cleanUp.run();
                });
        return job;
      } catch (RuntimeException e) {
        cleanUp.run();
        throw e;
      }
    }
  }

  @Override
  public List<Job> jobs() {
    return jobs.stream().filter(job -> !job.termination().isDone()).toList();
  }

  @Override
  public List<Machine> machines() {
    return TaskManagers.of(api());
  }

  /** Each has threads of its own, and every scrape of the metrics asks. */
  private synchronized RestApi api() {
    if (api == null) {
      api = new RestApi(webAddress().toString(), config);
    }
    return api;
  }

  @Override
  public SavedStates savedStates() {
    return CheckpointRoot.of(flinkOptions, storage.root());
  }

  @Override
  public LogSource logs() {
    String log = config.get(TaskManagerOptions.TASK_MANAGER_LOG_PATH);
    return log == null ? LogSource.NONE : LogFolder.ofEmbeddedRuns(Path.of(log));
  }

  @Override
  public Hosting hosting() {
    return Hosting.EMBEDDED;
  }

  @Override
  public Storage storage() {
    return storage;
  }

  private void takeSlots(Deployment deployment) {
    if (!freeSlots.tryAcquire(deployment.workers())) {
      throw new ClusterException(
          "%s needs %d workers, but only %d slots are free. Lower topology.workers, or raise the Flink option %s."
              .formatted(
                  deployment.name(),
                  deployment.workers(),
                  freeSlots.availablePermits(),
                  TaskManagerOptions.NUM_TASK_SLOTS.key()),
          null);
    }
  }

  @Override
  public void close() {
    try (var unused = hostLoader()) {
      flink.close();
    } catch (Exception e) {
      throw new ClusterException("Embedded Flink did not stop cleanly: " + e.getMessage(), e);
    }
  }
}
