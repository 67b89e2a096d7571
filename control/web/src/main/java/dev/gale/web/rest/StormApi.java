package dev.gale.web.rest;

import dev.gale.secrets.Secrets;
import dev.gale.server.UiApp;
import dev.gale.web.http.Fields;
import dev.gale.web.http.Input;
import dev.gale.web.http.Routes;
import dev.gale.web.live.KafkaLag;
import io.javalin.http.Context;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.utils.Utils;

/** The paths of Storm UI's REST API. */
public record StormApi(UiApp.Backend backend, KafkaLag lag) {
  private static final String API = "/api/v1";
  private static final String TOPOLOGY = API + "/topology/{id}";
  private static final String COMPONENT = TOPOLOGY + "/component/{component}";
  private static final String DEBUG = "/debug/{action}/{percent}";

  public void addTo(Routes routes) {
    routes.read(
        API + "/cluster/configuration",
        "getNimbusConf",
        request ->
            Objects.requireNonNull(
                Secrets.masked(Utils.parseJson(backend.nimbus().getNimbusConf()))));
    routes.read(API + "/cluster/summary", "getClusterInfo", r -> cluster(r).cluster());
    routes.read(API + "/nimbus/summary", "getClusterInfo", r -> cluster(r).nimbuses());
    routes.read(API + "/supervisor/summary", "getClusterInfo", r -> cluster(r).supervisors());
    routes.read(API + "/topology/summary", "getClusterInfo", r -> cluster(r).topologies());

    routes.read(TOPOLOGY, "getTopology", r -> topology(r).topology());
    routes.read(TOPOLOGY + "/metrics", "getTopology", r -> topology(r).topology());
    routes.read(API + "/topology-workers/{id}", "getTopology", r -> topology(r).workers());
    routes.read(COMPONENT, "getTopology", r -> topology(r).component(r.pathParam("component")));
    routes.read(TOPOLOGY + "/lag", "getTopology", this::lag);

    Operations operations = new Operations(backend.nimbus());
    routes.read(TOPOLOGY + "/logconfig", "getTopology", operations::logLevels);
    routes.act(TOPOLOGY + "/logconfig", "setLogConfig", operations::setLogLevels);
    routes.act(TOPOLOGY + "/activate", "activate", operations::activate);
    routes.act(TOPOLOGY + "/deactivate", "deactivate", operations::deactivate);
    routes.act(TOPOLOGY + "/rebalance/{wait}", "rebalance", operations::rebalance);
    routes.act(TOPOLOGY + "/kill/{wait}", "killTopology", operations::kill);
    routes.act(TOPOLOGY + DEBUG, "debug", operations::debug);
    routes.act(COMPONENT + DEBUG, "debug", operations::debug);
  }

  private ClusterPages cluster(Context request) {
    return new ClusterPages(backend, new Caller(request));
  }

  private TopologyPages topology(Context request) throws NotAliveException {
    return new TopologyPages(backend, new Caller(request), Input.topologyId(request));
  }

  private Fields lag(Context request) throws NotAliveException {
    Fields spouts = new Fields();
    for (KafkaLag.Spout spout :
        lag.await(backend.nimbus().health().byId(Input.topologyId(request)))) {
      Fields fields = new Fields().with("spoutId", spout.id()).with("spoutType", "KAFKA");
      spouts.with(
          spout.id(),
          spout.error() == null
              ? fields.with("spoutLagResult", byTopic(spout))
              : fields.with("errorInfo", spout.error()));
    }
    return spouts;
  }

  private static Map<String, Fields> byTopic(KafkaLag.Spout spout) {
    Map<String, Fields> topics = new TreeMap<>();
    for (KafkaLag.Partition partition : spout.partitions()) {
      topics
          .computeIfAbsent(partition.topic(), topic -> new Fields())
          .with(
              Integer.toString(partition.number()),
              new Fields()
                  .with("consumerCommittedOffset", partition.committed())
                  .with("logHeadOffset", partition.head())
                  .with("lag", partition.lag()));
    }
    return topics;
  }
}
