package dev.gale.server;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.client.JarLinker;
import dev.gale.nimbus.GaleNimbus;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.NimbusSummary;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves Storm's Nimbus protocol over Thrift. Its threads are daemons. */
public final class NimbusServer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(NimbusServer.class);
  private static final int TIDY_SECONDS = 5;

  private final GaleNimbus nimbus;
  private final ServerHost host;
  private final JarInbox inbox;
  private final List<Listener> listeners = new ArrayList<>();
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(Listener.daemons("gale-server-tidy"));
  private String lastFailure = "";

  private NimbusServer(GaleNimbus nimbus, ServerHost host, JarInbox inbox) {
    this.nimbus = nimbus;
    this.host = host;
    this.inbox = inbox;
  }

  /**
   * Returns once it listens.
   *
   * @param nimbus stays the caller's to close
   * @param conf the cluster's config; a port of 0 means any that is free
   * @throws RefusedException if the config is unsafe or at fault, or the port is taken
   */
  public static NimbusServer start(GaleNimbus nimbus, Map<String, Object> conf, JarLinker linker) {
    return listen(nimbus, conf, linker);
  }

  /** For a LocalCluster, whose topologies run on this JVM's classes whatever jar they come with. */
  public static NimbusServer startLocal(GaleNimbus nimbus, Map<String, Object> conf) {
    return listen(nimbus, conf, null);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // It ends with the executor.
  private static NimbusServer listen(
      GaleNimbus nimbus, Map<String, Object> conf, @Nullable JarLinker linker) {
    Map<String, Object> all = Utils.merge(Utils.readDefaultConfig(), conf);
    ServerHost host = ServerHost.of(all);
    List<Transport> transports = Transports.configuredIn(all, host.address());
    Authorization authorization = new Authorization(all, nimbus);
    NimbusServer server = new NimbusServer(nimbus, host, new JarInbox(all));
    try {
      transports.forEach(transport -> server.listeners.add(host.listen(transport)));
    } catch (RuntimeException e) {
      server.close();
      throw e;
    }
    var processor =
        new Nimbus.Processor<>(
            new RemoteCalls(
                    nimbus,
                    authorization,
                    AuditLog.ofThisProcess(),
                    server.inbox,
                    linker,
                    server::leader)
                .asNimbus());
    server.listeners.forEach(listener -> listener.serve(processor));
    server.timer.scheduleWithFixedDelay(server::tidy, 0, TIDY_SECONDS, TimeUnit.SECONDS);
    return server;
  }

  /** The plain or SASL port, or the TLS port if there is no other. */
  public int port() {
    return listeners.get(0).port();
  }

  /** Where clients reach it, as {@code host:port}. */
  public String address() {
    return host.withPort(port());
  }

  /** Drops all connections. Topologies run on. */
  @Override
  public void close() {
    timer.shutdown();
    listeners.forEach(Listener::close);
    inbox.close();
  }

  public NimbusSummary leader() {
    NimbusSummary leader = nimbus.getLeader();
    leader.set_host(host.name());
    for (Listener listener : listeners) {
      if (listener.isTls()) {
        leader.set_tlsPort(listener.port());
      } else {
        leader.set_port(listener.port());
      }
    }
    return leader;
  }

  private void tidy() {
    try {
      inbox.closeIdle();
      nimbus.tidy();
      lastFailure = "";
    } catch (RuntimeException | Error e) { // Or the timer would never call again.
      if (!e.toString().equals(lastFailure)) {
        LOG.warn("Cannot look after the cluster's topologies for now", e);
      }
      lastFailure = e.toString();
    }
  }
}
