package dev.gale.cli.cluster.machines;

import static java.util.stream.Collectors.toMap;

import dev.gale.guard.Keytool;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The ZooKeeper of several machines: Gale's own, which demands the machines' key, or the user's.
 */
public record ZooKeeperAccess(SharedSettings settings, Membership membership, ClusterKeys keys) {
  private static final String STORM = "storm.zookeeper.";
  private static final int STORMS_PORT = 2181;
  private static final int CLIENT_PORT = 6181;
  private static final int QUORUM_PORT = 6182;
  private static final int ELECTION_PORT = 6183;

  private boolean isOwn() {
    return !membership.ownZooKeepers().isEmpty();
  }

  public int port() {
    return isOwn() ? CLIENT_PORT : settings.port(STORM + "port").orElse(STORMS_PORT);
  }

  /** As {@code host:port}. */
  public List<String> servers() {
    List<String> hosts = isOwn() ? membership.ownZooKeepers() : settings.hosts(STORM + "servers");
    return hosts.stream().map(host -> host + ":" + port()).toList();
  }

  /** The content of ZooKeeper's file {@code myid}. */
  public int serverId() {
    return membership.ownZooKeepers().indexOf(membership.host()) + 1;
  }

  public Map<String, String> serverProperties() {
    Map<String, String> server = new TreeMap<>();
    server.put("secureClientPortAddress", membership.bindAddress());
    server.put("secureClientPort", String.valueOf(CLIENT_PORT));
    server.put(
        "serverCnxnFactory",
        "org.apache.storm.shade.org.apache.zookeeper.server.NettyServerCnxnFactory");
    server.put("sslQuorum", "true");
    server.put("quorumListenOnAllIPs", String.valueOf(!Membership.isAddress(membership.host())));
    server.put("initLimit", "30");
    server.put("syncLimit", "5");
    // Storm's client checks the host's name whatever its settings say.
    server.putAll(tls("ssl.", keys.serverStore(), keys.machineStore()));
    server.putAll(tls("ssl.quorum.", keys.machineStore(), keys.machineStore()));
    List<String> hosts = membership.ownZooKeepers();
    for (int i = 0; i < hosts.size(); i++) {
      server.put("server." + (i + 1), hosts.get(i) + ":" + QUORUM_PORT + ":" + ELECTION_PORT);
    }
    return server;
  }

  Map<String, String> flinkOptions() throws IOException {
    String prefix = "high-availability.zookeeper.";
    Map<String, String> options = new TreeMap<>();
    options.put(prefix + "quorum", String.join(",", servers()));
    options.put(prefix + "client.ensemble-tracker", "false"); // It knows no TLS ports.
    if (!isOwn()) {
      // Whoever can change what a JobManager recovers can run code in it.
      options.put(prefix + "path.root", "/gale-" + keys.clusterId());
      options.put(prefix + "client.acl", "creator");
      options.put(
          prefix + "client.authorization", "{digest: 'gale:" + keys.zooKeeperPassword() + "'}");
      options.put("zookeeper.sasl.disable", "false"); // Or Flink refuses that ACL.
    }
    return options;
  }

  /** Flink has no options for ZooKeeper's TLS. These may be secret. */
  public Map<String, String> clientProperties() {
    if (!isOwn() && settings.text(STORM + "ssl.enable").filter("true"::equals).isEmpty()) {
      return Map.of();
    }
    Map<String, String> client =
        isOwn() ? tls("ssl.", keys.machineStore(), keys.trustStore()) : withOperatorsKey();
    client.put("client.secure", "true");
    client.put("ssl.protocol", "TLSv1.3"); // And 1.2, which alone is the default of Flink's client.
    client.put(
        "clientCnxnSocket",
        "org.apache.flink.shaded.zookeeper3.org.apache.zookeeper.ClientCnxnSocketNetty");
    return client.entrySet().stream()
        .collect(toMap(it -> "zookeeper." + it.getKey(), Map.Entry::getValue));
  }

  /** For the server, which leads topologies to Gale's own unless they have another. */
  public Map<String, Object> serverSettings() {
    Map<String, Object> conf = new TreeMap<>();
    if (isOwn()) {
      conf.put(STORM + "servers", membership.ownZooKeepers());
      conf.put(STORM + "port", CLIENT_PORT);
      conf.put(STORM + "ssl.enable", true);
      NimbusAccess.putStores(conf, STORM + "ssl.", keys.machineStore(), keys.trustStore());
    }
    return isOwn() ? Map.of("gale.zookeeper.own", conf) : Map.of();
  }

  private static Map<String, String> tls(String prefix, Path keyStore, Path trustStore) {
    Map<String, String> tls = new TreeMap<>();
    tls.put(prefix + "keyStore.location", keyStore.toString());
    tls.put(prefix + "keyStore.password", Keytool.PASSWORD);
    tls.put(prefix + "trustStore.location", trustStore.toString());
    tls.put(prefix + "trustStore.password", Keytool.PASSWORD);
    tls.put(prefix + "enabledProtocols", "TLSv1.3,TLSv1.2");
    tls.put(prefix + "hostnameVerification", "false"); // The machines' key names no host.
    return tls;
  }

  private Map<String, String> withOperatorsKey() {
    Map<String, String> tls = new TreeMap<>();
    Map.of(
            "keystore.path", "keyStore.location",
            "keystore.password", "keyStore.password",
            "truststore.path", "trustStore.location",
            "truststore.password", "trustStore.password")
        .forEach(
            (storms, own) ->
                settings.text(STORM + "ssl." + storms).ifPresent(it -> tls.put("ssl." + own, it)));
    tls.put(
        "ssl.hostnameVerification",
        settings.text(STORM + "ssl.hostnameVerification").orElse("false"));
    return tls;
  }
}
