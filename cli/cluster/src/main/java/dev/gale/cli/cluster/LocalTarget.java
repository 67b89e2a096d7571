package dev.gale.cli.cluster;

import dev.gale.bridge.cluster.Cluster;
import dev.gale.bridge.cluster.Hosting;
import dev.gale.flink.Target;
import dev.gale.flink.session.SessionCluster;
import dev.gale.flink.state.CheckpointRoot;
import dev.gale.flink.storage.FlinkStorage;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;

/** The Flink that {@code gale cluster start} runs, reached without the server in front of it. */
public final class LocalTarget implements Target {

  @Override
  public String name() {
    return "cluster-direct";
  }

  @Override
  public Cluster connect(Settings settings) {
    ClusterDirectory directory = new ClusterDirectory(settings.galeDir().normalize());
    ClusterPlan plan = ClusterPlan.ofRunning(directory);
    Map<String, String> options = new HashMap<>(plan.flinkOptions());
    options.putAll(settings.flinkOptions());
    options.putAll(plan.given().flinkOptions); // As everywhere, -D beats storm.yaml.
    options.putAll(settings.flagOptions());
    FlinkStorage storage = plan.storage(directory);
    String named = settings.storageRoot();
    if (named != null && !named.equals(plan.storageDir())) {
      settings
          .progress()
          .accept("gale.storage.dir has no effect here. 'gale cluster' uses " + storage.root());
    }
    return new SessionCluster(
        plan.flinkAddress(),
        new Settings(
            plan.storageDir() == null ? CheckpointRoot.under(settings.galeDir(), options) : options,
            settings.flagOptions(),
            plan.storageDir(),
            settings.galeDir(),
            settings.scratch(),
            settings.progress()),
        plan.membership() != null
            ? new SessionCluster.Site(
                Hosting.SESSION, storage, true, jar -> false, OptionalInt.empty())
            : new SessionCluster.Site(
                Hosting.LOCAL_CLUSTER,
                storage,
                true,
                jar -> jar.startsWith(directory.lib()),
                OptionalInt.of(plan.ports().zooKeeper())));
  }
}
