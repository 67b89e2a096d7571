package dev.gale.runtime.executor;

import java.util.Collection;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.metric.SystemBolt;
import org.apache.storm.metric.api.IMetricsRegistrant;
import org.apache.storm.security.auth.IAutoCredentials;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.utils.Utils;

/** Storm's bolt for the metrics of a worker as a whole. */
final class SystemMetricsBolt extends SystemBolt {
  private final transient Collection<IAutoCredentials> credentialPlugins;

  SystemMetricsBolt(Collection<IAutoCredentials> credentialPlugins) {
    this.credentialPlugins = credentialPlugins;
  }

  @Override
  public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
    for (IAutoCredentials plugin : credentialPlugins) {
      if (plugin instanceof IMetricsRegistrant registrant) {
        registrant.registerMetrics(context, conf);
      }
    }
    // Only in local mode does Storm's bolt allow a second worker in its class loader.
    super.prepare(Utils.merge(conf, Map.of(Config.STORM_CLUSTER_MODE, "local")), context, out);
  }
}
