package dev.gale.kubernetes;

import dev.gale.application.ApplicationCluster;
import dev.gale.application.Failures;
import dev.gale.bridge.ClusterException;
import dev.gale.bridge.cluster.Cluster;
import dev.gale.flink.Target;
import dev.gale.flink.storage.FlinkStorage;
import java.io.IOException;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.fs.Path;
import org.apache.flink.kubernetes.configuration.KubernetesConfigOptions;

/** One Kubernetes Deployment for each topology, in Flink's application mode. */
public final class KubernetesTarget implements Target {

  @Override
  public String name() {
    return "kubernetes";
  }

  @Override
  public Cluster connect(Settings settings) {
    String root = settings.storageRoot();
    if (root == null) {
      throw new ClusterException(
          "Kubernetes needs gale.storage.dir, from which pods fetch the topology. Set it to a folder that this machine and the pods share, such as s3://bucket/gale.",
          null);
    }
    return Failures.attempt(
        "Cannot use Kubernetes",
        () -> {
          FlinkStorage storage = FlinkStorage.named(root, settings.flinkOptions());
          checkShared(root, Configuration.fromMap(settings.flinkOptions()));
          return new ApplicationCluster(KubernetesScheduler.connect(storage, settings), settings);
        });
  }

  private static void checkShared(String root, Configuration options) throws IOException {
    boolean mayBeMounted =
        options.contains(KubernetesConfigOptions.JOB_MANAGER_POD_TEMPLATE)
            && options.contains(KubernetesConfigOptions.TASK_MANAGER_POD_TEMPLATE);
    if (!mayBeMounted && !new Path(root).getFileSystem().isDistributedFS()) {
      throw new ClusterException(
          "gale.storage.dir is %s, which pods cannot reach. Name a shared folder, or mount this one at the same path with the Flink option %s."
              .formatted(root, KubernetesConfigOptions.KUBERNETES_POD_TEMPLATE.key()),
          null);
    }
  }
}
