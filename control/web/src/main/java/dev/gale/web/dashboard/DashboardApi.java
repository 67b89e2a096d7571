package dev.gale.web.dashboard;

import dev.gale.bridge.Storage;
import dev.gale.bridge.cluster.Job;
import dev.gale.nimbus.health.TopologyHealth;
import dev.gale.nimbus.topologies.RunningTopology;
import dev.gale.nimbus.topologies.Savepoint;
import dev.gale.nimbus.topologies.Topologies;
import dev.gale.server.UiApp;
import dev.gale.store.StorageCalls;
import dev.gale.web.http.Fields;
import dev.gale.web.http.Input;
import dev.gale.web.http.Routes;
import dev.gale.web.live.KafkaLag;
import dev.gale.web.live.Monitor;
import io.javalin.http.Context;
import java.util.List;
import org.apache.storm.generated.NotAliveException;

/** What the dashboard needs beyond Storm's API. */
public record DashboardApi(UiApp.Backend backend, KafkaLag lag) {
  private static final String API = "/api/gale";
  private static final String TOPOLOGY = API + "/topology/{id}";
  private static final String READ = "getTopology";

  public void addTo(Routes routes) {
    LiveViews live = new LiveViews(new Monitor(backend.nimbus().health()), lag);
    routes.read(API + "/topologies", "getClusterInfo", r -> live.all(routes.showsErrorsTo(r)));
    routes.read(TOPOLOGY, READ, r -> live.one(Input.topologyId(r)));
    routes.read(TOPOLOGY + "/graph", READ, r -> GraphLayout.of(topologyIn(r).plan()));
    routes.read(TOPOLOGY + "/errors", READ, r -> Details.errors(healthIn(r)));
    routes.read(TOPOLOGY + "/config", READ, r -> Details.config(topologyIn(r).plan().submission()));
    routes.read(
        TOPOLOGY + "/flink",
        READ,
        r -> new Fields().with("url", topologyIn(r).job().flatMap(Job::webPage).orElse(null)));
    routes.read(TOPOLOGY + "/checkpoints", READ, r -> Details.checkpoints(healthIn(r)));
    routes.read(TOPOLOGY + "/savepoints", READ, this::savepoints);
    routes.readAll(API + "/savepoints", r -> listed(() -> Savepoint.all(storage())));
    routes.read(API + "/names", "getClusterInfo", r -> idsByName());
  }

  private Fields idsByName() {
    Fields ids = new Fields();
    Topologies.on(backend.cluster()).all().forEach(each -> ids.putIfAbsent(each.name(), each.id()));
    return ids;
  }

  private List<Fields> savepoints(Context request) throws NotAliveException {
    RunningTopology topology = topologyIn(request);
    return listed(() -> Savepoint.of(storage(), topology));
  }

  private static List<Fields> listed(StorageCalls.Call<List<Savepoint>> savepoints) {
    return StorageCalls.get("list the savepoints", savepoints).stream()
        .map(
            savepoint ->
                new Fields()
                    .with("id", savepoint.id())
                    .with("name", savepoint.name())
                    .with("path", savepoint.path())
                    .with("takenAt", savepoint.takenAt().toEpochMilli()))
        .toList();
  }

  private Storage storage() {
    return backend.cluster().storage();
  }

  private TopologyHealth healthIn(Context request) throws NotAliveException {
    return backend.nimbus().health().of(Input.topologyId(request));
  }

  private RunningTopology topologyIn(Context request) throws NotAliveException {
    return backend.nimbus().health().byId(Input.topologyId(request));
  }
}
