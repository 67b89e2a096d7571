package dev.gale.server;

import static java.util.stream.Collectors.joining;

import dev.gale.bridge.client.StormClient;
import dev.gale.bridge.cluster.Hosting;
import dev.gale.drpc.DrpcService;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.generated.DistributedRPC;
import org.apache.storm.thrift.TProcessor;
import org.apache.storm.utils.Utils;

/** Serves Storm's DRPC: to callers over Thrift and HTTP, and to topologies over Thrift. */
public final class DrpcServer implements StormClient.Drpc {
  private final ServerHost host;
  private final DrpcService drpc;
  private final List<Listener> thrift = new ArrayList<>();
  private final List<DrpcWebPort> web = new ArrayList<>();

  private DrpcServer(ServerHost host, DrpcService drpc) {
    this.host = host;
    this.drpc = drpc;
  }

  /**
   * Returns once it listens.
   *
   * @param conf the cluster's config; a port of 0 means any that is free
   * @throws dev.gale.bridge.RefusedException if the config is unsafe or at fault, or a port is
   *     taken
   */
  public static DrpcServer start(Map<String, Object> conf) {
    Map<String, Object> all = Utils.merge(Utils.readDefaultConfig(), conf);
    ServerHost host = ServerHost.of(all);
    Transport callers = Transports.of(Service.DRPC, all, host.address());
    Transport topologies = Transports.of(Service.DRPC_INVOCATIONS, all, host.address());
    var drpc = new DrpcService(all, Authorization.load(all, Service.DRPC.authorizerKey()));
    DrpcServer server = new DrpcServer(host, drpc);
    try {
      server.serve(callers, new DistributedRPC.Processor<>(drpc));
      server.serve(topologies, new DrpcInvocations(drpc));
      DrpcWebPort.openAll(all, host, drpc, server.web::add);
    } catch (RuntimeException e) {
      server.close();
      throw e;
    }
    return server;
  }

  private void serve(Transport transport, TProcessor processor) {
    Listener listener = host.listen(transport);
    thrift.add(listener);
    listener.serve(processor);
  }

  /** What leads Storm's clients and spouts here. */
  public Map<String, Object> settings() {
    return Map.of(
        Config.DRPC_SERVERS, new ArrayList<>(List.of(host.name())), // Storm's client shuffles it.
        Config.DRPC_PORT, thrift.get(0).port(),
        Config.DRPC_INVOCATIONS_PORT, thrift.get(1).port());
  }

  @Override
  public Map<String, Object> settingsFor(Hosting workers) {
    boolean areElsewhere = workers == Hosting.SESSION || workers == Hosting.DEDICATED;
    return areElsewhere && host.address().isLoopbackAddress() ? Map.of() : settings();
  }

  List<String> urls() {
    return web.stream().map(DrpcWebPort::url).toList();
  }

  @Override
  public String address() {
    return host.withPort(thrift.get(0).port())
        + urls().stream().map(url -> " and " + url).collect(joining());
  }

  /** Fails the calls that wait, and then drops all connections. */
  @Override
  public void close() {
    drpc.close();
    web.forEach(DrpcWebPort::close);
    thrift.forEach(Listener::drain);
    thrift.forEach(Listener::close);
  }
}
