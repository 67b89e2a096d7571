package dev.gale.client;

import dev.gale.client.NimbusProxy.Call;
import dev.gale.drpc.DrpcSpouts;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.storm.Config;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.utils.Utils;

/**
 * Deals with topologies that take requests from a LocalDRPC, which only the submitting process can
 * detect.
 */
final class LocalDrpcUse {
  private static final int CONF = 2;
  private static final int TOPOLOGY = 3;

  private LocalDrpcUse() {}

  /** Storm's classes send results back to a LocalDRPC only in local mode. */
  static Nimbus.Iface inLocalMode(Nimbus.Iface embedded) {
    return beforeSubmit(
        embedded,
        (spouts, call) -> {
          if (!spouts.inProcess().isEmpty()) {
            Map<String, Object> conf = Utils.parseJson((String) call.args()[CONF]);
            call.args()[CONF] =
                Json.of(Utils.merge(conf, Map.of(Config.STORM_CLUSTER_MODE, "local")));
          }
        });
  }

  static Nimbus.Iface refused(Nimbus.Iface cluster) {
    return beforeSubmit(cluster, (spouts, call) -> spouts.refuseInProcess());
  }

  private static Nimbus.Iface beforeSubmit(Nimbus.Iface nimbus, BiConsumer<DrpcSpouts, Call> step) {
    return NimbusProxy.of(
        call -> {
          if (call.method().getName().startsWith("submitTopology")) {
            step.accept(DrpcSpouts.of((StormTopology) call.args()[TOPOLOGY]), call);
          }
          return call.on(nimbus);
        });
  }
}
