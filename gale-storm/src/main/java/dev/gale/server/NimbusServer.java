package dev.gale.server;

import dev.gale.bridge.RefusedException;
import dev.gale.nimbus.GaleNimbus;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.storm.Config;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.NimbusSummary;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves Storm's Nimbus protocol over Thrift. Its threads are daemons. */
public final class NimbusServer implements AutoCloseable {
  static final String HOST = "gale.server.host";

  private static final Logger LOG = LoggerFactory.getLogger(NimbusServer.class);
  private static final int TIDY_SECONDS = 5;

  private final GaleNimbus nimbus;
  private final String publicHost;
  private final JarInbox inbox;
  private final List<Listener> listeners = new ArrayList<>();
  private final ScheduledExecutorService tidier =
      Executors.newSingleThreadScheduledExecutor(Listener.daemons("gale-server-tidy"));
  private String lastTrouble = "";

  private NimbusServer(GaleNimbus nimbus, String publicHost, JarInbox inbox) {
    this.nimbus = nimbus;
    this.publicHost = publicHost;
    this.inbox = inbox;
  }

  /**
   * Returns once it listens.
   *
   * @param nimbus stays the caller's to close
   * @param conf the cluster's config; a port of 0 means any that is free
   * @throws RefusedException if the config is unsafe or at fault, or the port is taken
   */
  @SuppressWarnings("FutureReturnValueIgnored") // It ends with the executor.
  public static NimbusServer start(GaleNimbus nimbus, Map<String, Object> conf) {
    Map<String, Object> all = Utils.merge(Utils.readDefaultConfig(), conf);
    String host = ObjectReader.getString(all.get(HOST), "127.0.0.1");
    InetAddress address = resolve(host);
    List<Transport> transports = Transports.configuredIn(all, address);
    Authorization authorization = new Authorization(all, nimbus);
    NimbusServer server =
        new NimbusServer(nimbus, publicHost(all, host, address), new JarInbox(all));
    try {
      transports.forEach(transport -> server.listeners.add(bind(transport, address)));
    } catch (RuntimeException e) {
      server.close();
      throw e;
    }
    var processor =
        new Nimbus.Processor<>(
            new RemoteCalls(nimbus, authorization, server.inbox, server::leader).asNimbus());
    server.listeners.forEach(listener -> listener.serve(processor));
    server.tidier.scheduleWithFixedDelay(server::tidy, 0, TIDY_SECONDS, TimeUnit.SECONDS);
    return server;
  }

  /** The plain or SASL port, or the TLS port if there is no other. */
  public int port() {
    return listeners.get(0).port();
  }

  /** Where clients reach it, as {@code host:port}. */
  public String address() {
    return (publicHost.contains(":") ? "[" + publicHost + "]" : publicHost) + ":" + port();
  }

  /** Drops all connections. Topologies run on. */
  @Override
  public void close() {
    tidier.shutdown();
    listeners.forEach(Listener::close);
    inbox.close();
  }

  private NimbusSummary leader() {
    NimbusSummary leader = nimbus.getLeader();
    leader.set_host(publicHost);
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
      lastTrouble = "";
    } catch (RuntimeException e) {
      if (!e.toString().equals(lastTrouble)) {
        LOG.warn("Cannot look after the cluster's topologies for now", e);
      }
      lastTrouble = e.toString();
    }
  }

  private static Listener bind(Transport transport, InetAddress address) {
    try {
      return new Listener(transport, transport.bind(address));
    } catch (IOException e) {
      throw new RefusedException(
          "Cannot listen on %s port %d: %s. Stop what runs there, or change %s."
              .formatted(
                  address.getHostAddress(), transport.port(), e.getMessage(), transport.portKey()),
          e);
    }
  }

  private static InetAddress resolve(String host) {
    try {
      return InetAddress.getByName(host);
    } catch (UnknownHostException e) {
      throw new RefusedException(HOST + " is '" + host + "', which is not a known host.", e);
    }
  }

  /** Storm's clients ask who leads, and then connect to that name. */
  private static String publicHost(Map<String, Object> conf, String host, InetAddress address) {
    if (address.isLoopbackAddress()) {
      return host;
    }
    if (conf.get(Config.STORM_LOCAL_HOSTNAME) instanceof String named) {
      return named;
    }
    try {
      return address.isAnyLocalAddress() ? Utils.localHostname() : host;
    } catch (UnknownHostException e) {
      throw new RefusedException(
          "This machine has no name to give to clients. Set " + Config.STORM_LOCAL_HOSTNAME + ".",
          e);
    }
  }
}
