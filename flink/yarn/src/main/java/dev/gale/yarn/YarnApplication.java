package dev.gale.yarn;

import dev.gale.application.Application;
import dev.gale.application.Application.Phase;
import dev.gale.application.Application.State;
import dev.gale.application.Failures;
import dev.gale.application.StartWatch;
import dev.gale.application.TopologyKey;
import dev.gale.flink.control.Launch;
import dev.gale.flink.ship.JobJar;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Optional;
import org.apache.flink.client.deployment.application.ApplicationConfiguration;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.HighAvailabilityOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.yarn.YarnClientYarnClusterInformationRetriever;
import org.apache.flink.yarn.YarnClusterClientFactory;
import org.apache.flink.yarn.YarnClusterDescriptor;
import org.apache.flink.yarn.configuration.YarnConfigOptions;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.exceptions.ApplicationNotFoundException;
import org.jspecify.annotations.Nullable;

/** One launch on YARN. */
final class YarnApplication implements Application {
  private final YarnScheduler scheduler;
  private final Launch launch;
  private final TopologyKey key;
  private volatile @Nullable ApplicationId id;

  YarnApplication(YarnScheduler scheduler, Launch launch) {
    this.scheduler = scheduler;
    this.launch = launch;
    key = new TopologyKey(launch, scheduler.storage(), scheduler.settings().scratch());
  }

  @Override
  public void submit(Path jobJar, Path folder, StartWatch watch) throws IOException {
    String name = launch.deployment().name();
    Hadoop hadoop = scheduler.hadoop();
    Configuration options = YarnOptions.of(launch, hadoop.isOneHost(), hadoop.zooKeeper());
    if (!options.contains(HighAvailabilityOptions.HA_MODE)) {
      scheduler
          .settings()
          .progress()
          .accept(
              "Without high availability, the loss of its JobManager restarts the workers of "
                  + name
                  + ". Name a ZooKeeper in the Flink option high-availability.zookeeper.quorum.");
    }
    ShippedFiles shipped = new ShippedFiles(folder, options);
    if (options.get(YarnOptions.GENERATE_KEY)) {
      key.generate(shipped.file(TopologyKey.FILE), ShippedFiles.FOLDER, options);
    }
    shipped.addAll(jobJar);

    var sizes = new YarnClusterClientFactory().getClusterSpecification(options);
    SubmittingClient yarn =
        new SubmittingClient(
            options, sizes, report -> watch.observe(YarnStates.of(report, /* containers= */ 1)));
    yarn.init(scheduler.hadoop().config());
    yarn.start();
    try (YarnClusterDescriptor flink =
        new YarnClusterDescriptor(
            options,
            scheduler.hadoop().config(),
            yarn,
            YarnClientYarnClusterInformationRetriever.create(yarn),
            /* sharedYarnClient= */ false)) {
      scheduler.settings().progress().accept("Uploading " + name + " and starting its JobManager");
      var main = new ApplicationConfiguration(new String[0], JobJar.MAIN_CLASS);
      Failures.attempt(
          "YARN did not take " + name, () -> flink.deployApplicationCluster(sizes, main));
    } finally {
      id = yarn.applicationId();
    }
    scheduler.settings().progress().accept(name + " is YARN's " + id);
  }

  private Optional<ApplicationReport> report() {
    ApplicationId known = id;
    if (known == null) {
      // Tags are public, so a later application may have copied them.
      Optional<ApplicationReport> first =
          scheduler.tagged(launch).stream()
              .min(Comparator.comparing(ApplicationReport::getApplicationId));
      first.ifPresent(report -> id = report.getApplicationId());
      return first;
    }
    return scheduler.ask(
        () -> {
          try {
            return Optional.of(scheduler.yarn().getApplicationReport(known));
          } catch (ApplicationNotFoundException neverSubmittedOrForgotten) {
            return Optional.empty();
          }
        });
  }

  @Override
  public State state(boolean workersAreDue) {
    int containers = 1 + (workersAreDue ? launch.deployment().workers() : 0);
    return report()
        .map(report -> YarnStates.of(report, containers))
        .orElse(new State(Phase.STOPPED, "YARN does not know its application."));
  }

  @Override
  public Optional<Configuration> restEndpoint() {
    return report()
        .filter(report -> report.getYarnApplicationState() == YarnApplicationState.RUNNING)
        .map(
            report -> {
              Configuration endpoint = key.clientOptions();
              endpoint.set(RestOptions.ADDRESS, report.getHost());
              endpoint.set(RestOptions.PORT, report.getRpcPort());
              return endpoint;
            });
  }

  @Override
  public void disconnect() {
    key.deleteLocalCopy();
  }

  @Override
  public void remove() {
    if (report().filter(report -> !YarnStates.of(report, 0).isOver()).isPresent()) {
      scheduler.ask(
          () -> {
            scheduler.yarn().killApplication(id);
            return id;
          });
    }
    // By default the staged files are in the launch's folder, and go with it.
    String staging = launch.flinkOptions().get(YarnConfigOptions.STAGING_DIRECTORY.key());
    if (staging != null && id != null) {
      var staged = new org.apache.hadoop.fs.Path(staging, ".flink/" + id);
      Failures.attempt(
          "Cannot delete " + staged,
          () -> staged.getFileSystem(scheduler.hadoop().config()).delete(staged, true));
    }
  }
}
