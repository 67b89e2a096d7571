package dev.gale.web.dashboard;

import dev.gale.bridge.cluster.Job;
import dev.gale.nimbus.calls.GaleCall;
import dev.gale.nimbus.calls.Profiler;
import dev.gale.nimbus.topologies.RunningTopology;
import dev.gale.server.UiApp;
import dev.gale.web.http.Fields;
import dev.gale.web.http.Input;
import dev.gale.web.http.Routes;
import dev.gale.web.live.KafkaLag;
import dev.gale.web.live.Monitor;
import io.javalin.http.Context;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.thrift.TException;

/** What the dashboard needs beyond Storm's API. */
public record DashboardApi(UiApp.Backend backend, KafkaLag lag) {
  private static final String API = "/api/gale";
  private static final String TOPOLOGY = API + "/topology/{id}";
  private static final String READ = "getTopology";

  public void addTo(Routes routes) {
    LiveViews live = new LiveViews(new Monitor(backend.nimbus().health()), lag);
    routes.read(API + "/topologies", "getClusterInfo", r -> live.all());
    routes.read(TOPOLOGY, READ, r -> live.one(Input.topologyId(r)));
    routes.read(TOPOLOGY + "/graph", READ, r -> GraphLayout.of(topologyIn(r).plan()));
    routes.read(TOPOLOGY + "/errors", READ, r -> new Details(topologyIn(r)).errors());
    routes.read(TOPOLOGY + "/config", READ, r -> new Details(topologyIn(r)).config());
    routes.read(
        TOPOLOGY + "/flink",
        READ,
        r -> new Fields().with("url", topologyIn(r).job().flatMap(Job::webPage).orElse(null)));
    routes.read(TOPOLOGY + "/checkpoints", READ, r -> new Details(topologyIn(r)).checkpoints());
    routes.act(TOPOLOGY + "/savepoint", GaleCall.Kind.SAVEPOINT.authorizedAs, this::savepoint);
    routes.act(TOPOLOGY + "/profile/{seconds}", GaleCall.Kind.PROFILE.authorizedAs, this::profile);
    routes.actAsOwner(API + "/submit", new JarSubmission(backend)::run);
  }

  private Map<String, Object> profile(Context request) throws TException, InterruptedException {
    Duration watch = Duration.ofSeconds(Input.count("The seconds", request.pathParam("seconds")));
    return Profiler.profile(backend.nimbus(), topologyIn(request).name(), watch).toJson();
  }

  private Fields savepoint(Context request) throws NotAliveException {
    String directory = Objects.toString(Input.body(request).get("directory"), null);
    return new Fields()
        .with("path", backend.nimbus().savepoint(topologyIn(request).name(), directory));
  }

  private RunningTopology topologyIn(Context request) throws NotAliveException {
    return backend.nimbus().health().byId(Input.topologyId(request));
  }
}
