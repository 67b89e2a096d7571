package org.apache.storm;

import dev.gale.drpc.InProcessDrpc;
import org.apache.storm.metric.StormMetricsRegistry;
import org.apache.storm.utils.ConfigUtils;

/** A DRPC server with no port, for topologies that run in this JVM. */
public class LocalDRPC extends InProcessDrpc {
  public LocalDRPC() {
    super(ConfigUtils.readStormConfig());
  }

  /** It registers no metrics. */
  public LocalDRPC(StormMetricsRegistry unused) {
    this();
  }
}
