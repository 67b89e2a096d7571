package dev.gale.bench.engine.storm;

import java.util.Map;
import org.apache.storm.daemon.drpc.DRPC;
import org.apache.storm.daemon.drpc.DRPCThrift;
import org.apache.storm.generated.DistributedRPC;
import org.apache.storm.generated.DistributedRPCInvocations;
import org.apache.storm.metric.StormMetricsRegistry;
import org.apache.storm.security.auth.ThriftConnectionType;
import org.apache.storm.security.auth.ThriftServer;
import org.apache.storm.utils.Utils;

/** Storm's DRPC daemon without its HTTP port, which is all that storm-webapp adds to it. */
public final class StormDrpc {
  static final String NAME = "drpc";

  private StormDrpc() {}

  public static void main(String[] args) {
    Map<String, Object> conf = Utils.readStormConfig();
    DRPCThrift service = new DRPCThrift(new DRPC(new StormMetricsRegistry(), conf));
    new Thread(
            new ThriftServer(
                    conf,
                    new DistributedRPCInvocations.Processor<>(service),
                    ThriftConnectionType.DRPC_INVOCATIONS)
                ::serve)
        .start();
    new ThriftServer(conf, new DistributedRPC.Processor<>(service), ThriftConnectionType.DRPC)
        .serve();
  }
}
