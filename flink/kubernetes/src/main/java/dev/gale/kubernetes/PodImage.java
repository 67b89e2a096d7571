package dev.gale.kubernetes;

import dev.gale.bridge.ClusterException;
import dev.gale.flink.control.Launch;
import dev.gale.flink.internal.FlinkInternals;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ResourceManagerOptions;
import org.apache.flink.core.fs.Path;
import org.apache.flink.kubernetes.configuration.KubernetesConfigOptions;

/** Flink's official image, for a user who names none, set up to read the topology's storage. */
final class PodImage {
  /** The image holds these, but loads only those that this variable names. */
  private static final String PLUGINS_VARIABLE = "ENABLE_BUILT_IN_PLUGINS";

  private static final Map<String, String> PLUGIN_BY_SCHEME =
      Map.of(
          "s3", "s3-fs-hadoop",
          "s3a", "s3-fs-hadoop",
          "s3p", "s3-fs-presto",
          "gs", "gs-fs-hadoop",
          "oss", "oss-fs-hadoop",
          "abfs", "azure-fs-hadoop",
          "abfss", "azure-fs-hadoop",
          "wasb", "azure-fs-hadoop",
          "wasbs", "azure-fs-hadoop");

  private static final Set<String> HADOOP_SCHEMES = Set.of("hdfs", "viewfs", "webhdfs", "swebhdfs");

  private PodImage() {}

  static Configuration defaults(Launch launch, Configuration user) {
    Configuration defaults = new Configuration();
    if (user.contains(KubernetesConfigOptions.CONTAINER_IMAGE)) {
      return defaults;
    }
    String version = FlinkInternals.version();
    defaults.set(KubernetesConfigOptions.CONTAINER_IMAGE, "flink:" + version + "-java17");
    Set<String> jars = new TreeSet<>();
    for (String folder : foldersOf(launch, user).toList()) {
      String scheme = String.valueOf(new Path(folder).toUri().getScheme());
      // A pod template may mount Hadoop's jars.
      if (HADOOP_SCHEMES.contains(scheme)
          && !user.contains(KubernetesConfigOptions.JOB_MANAGER_POD_TEMPLATE)) {
        throw new ClusterException(
            "Flink's official image has no Hadoop, so pods could not read %s. Build Gale's Dockerfile with --build-arg FILE_SYSTEM=hdfs, and name that image in the Flink option %s."
                .formatted(folder, KubernetesConfigOptions.CONTAINER_IMAGE.key()),
            null);
      }
      if (PLUGIN_BY_SCHEME.containsKey(scheme)) {
        jars.add("flink-%s-%s.jar".formatted(PLUGIN_BY_SCHEME.get(scheme), version));
      }
    }
    if (!jars.isEmpty()) {
      Stream.of(
              ResourceManagerOptions.CONTAINERIZED_MASTER_ENV_PREFIX,
              ResourceManagerOptions.CONTAINERIZED_TASK_MANAGER_ENV_PREFIX)
          .forEach(prefix -> defaults.setString(prefix + PLUGINS_VARIABLE, String.join(";", jars)));
    }
    return defaults;
  }

  private static Stream<String> foldersOf(Launch launch, Configuration user) {
    return Stream.concat(
        Stream.ofNullable(launch.storageRoot()),
        Stream.of(
                CheckpointingOptions.CHECKPOINTS_DIRECTORY,
                CheckpointingOptions.SAVEPOINT_DIRECTORY)
            .flatMap(option -> user.getOptional(option).stream()));
  }
}
