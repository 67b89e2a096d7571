package dev.gale.yarn;

import dev.gale.application.ApplicationCluster;
import dev.gale.application.Failures;
import dev.gale.bridge.cluster.Cluster;
import dev.gale.flink.Target;

/** One YARN application for each topology, on the Hadoop that HADOOP_CONF_DIR describes. */
public final class YarnTarget implements Target {

  @Override
  public String name() {
    return "yarn";
  }

  @Override
  public Cluster connect(Settings settings) {
    return Failures.attempt(
        "Cannot use YARN",
        () -> {
          Hadoop hadoop = Hadoop.logIn(settings.flinkOptions(), System.getenv());
          return new ApplicationCluster(YarnScheduler.connect(hadoop, settings), settings);
        });
  }
}
