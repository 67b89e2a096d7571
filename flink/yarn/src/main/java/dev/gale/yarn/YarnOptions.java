package dev.gale.yarn;

import dev.gale.application.ClientOptions;
import dev.gale.application.TopologyKey;
import dev.gale.application.container.ContainerOptions;
import dev.gale.flink.control.Launch;
import dev.gale.flink.guard.RestGuard;
import java.util.List;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.SecurityOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.yarn.configuration.YarnConfigOptions;
import org.apache.flink.yarn.configuration.YarnDeploymentTarget;
import org.jspecify.annotations.Nullable;

/** The Flink options of a launch on YARN. */
final class YarnOptions {
  /** Whether every port demands a key that is made for the topology. */
  static final ConfigOption<Boolean> GENERATE_KEY =
      ConfigOptions.key("gale.yarn.generate-key").booleanType().defaultValue(false);

  static final ClientOptions OF_CLIENT =
      new ClientOptions(
          List.of(),
          List.of(
              SecurityOptions.KERBEROS_LOGIN_KEYTAB,
              SecurityOptions.KERBEROS_KRB5_PATH,
              YarnConfigOptions.FLINK_DIST_JAR),
          List.of(YarnConfigOptions.SHIP_FILES, YarnConfigOptions.SHIP_ARCHIVES));

  /** Flink would take "localhost" to mean every address. */
  private static final String LOOPBACK = "127.0.0.1";

  private YarnOptions() {}

  static Configuration of(Launch launch, boolean isOneHost, @Nullable String zooKeeper) {
    Configuration defaults = defaults(launch, isOneHost);
    defaults.addAll(HighAvailability.defaults(launch, zooKeeper));
    Configuration options = ContainerOptions.of(launch, defaults);
    options.set(DeploymentOptions.TARGET, YarnDeploymentTarget.APPLICATION.getName());
    String ownTags = YarnScheduler.TAG + "," + YarnScheduler.LAUNCH_TAG + launch.id();
    String usersTags = options.get(YarnConfigOptions.APPLICATION_TAGS);
    options.set(
        YarnConfigOptions.APPLICATION_TAGS,
        usersTags.isBlank() ? ownTags : ownTags + "," + usersTags);
    return options;
  }

  private static Configuration defaults(Launch launch, boolean isOneHost) {
    Configuration defaults = new Configuration();
    defaults.set(YarnConfigOptions.APPLICATION_NAME, launch.deployment().name());
    defaults.set(YarnConfigOptions.APPLICATION_TYPE, "Gale");
    defaults.set(YarnConfigOptions.STAGING_DIRECTORY, launch.storageRoot() + "/" + launch.folder());
    defaults.set(
        YarnConfigOptions.VCORES,
        Math.max(1, (int) Math.ceil(launch.deployment().setup().cpuCores())));
    // The job jar can start the topology again with or without high availability.
    defaults.setString(YarnConfigOptions.APPLICATION_ATTEMPTS.key(), "10");
    defaults.set(
        YarnConfigOptions.CLASSPATH_INCLUDE_USER_JAR, YarnConfigOptions.UserJarInclusion.DISABLED);
    if (isOneHost) {
      RestGuard.OPTIONS.forEach(defaults::setString);
      List.of(JobManagerOptions.BIND_HOST, RestOptions.BIND_ADDRESS, TaskManagerOptions.BIND_HOST)
          .forEach(address -> defaults.set(address, LOOPBACK));
    }
    defaults.set(GENERATE_KEY, !isOneHost && !TopologyKey.isTlsSetIn(launch));
    return defaults;
  }
}
