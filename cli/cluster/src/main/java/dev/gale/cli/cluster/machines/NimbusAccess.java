package dev.gale.cli.cluster.machines;

import dev.gale.guard.Keytool;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/**
 * How clients and browsers reach the masters' servers: by mutual TLS with the cluster's keys,
 * unless storm.yaml sets up another way.
 */
public record NimbusAccess(SharedSettings settings, Membership membership, ClusterKeys keys) {
  private static final String PORT = "nimbus.thrift.port";
  private static final String TLS = "nimbus.thrift.tls.";
  private static final String HTTPS = "ui.https.";
  private static final int USUAL_PORT = 6627;
  private static final int USUAL_TLS_PORT = 6628;
  private static final int USUAL_HTTPS_PORT = 8443;

  /** The one that every server opens. */
  public int port() {
    return isOperators() && settings.text(TLS + "server.only").filter("true"::equals).isEmpty()
        ? plainPort()
        : settings.port(TLS + "port").orElse(USUAL_TLS_PORT);
  }

  private int plainPort() {
    return settings.port(PORT).orElse(USUAL_PORT);
  }

  private boolean isOperators() {
    return settings.text(TLS + "server.keystore.path").isPresent()
        || settings
            .text("storm.thrift.transport")
            .filter(name -> name.contains("Sasl"))
            .isPresent();
  }

  /** DRPC has no TLS, so it is served only where the operator has asked for it. */
  public boolean servesDrpc() {
    return settings.hosts("drpc.servers").contains(membership.host());
  }

  /** For the server's command line. None is secret. */
  public Map<String, Object> serverSettings() {
    Map<String, Object> server = new TreeMap<>();
    server.put("gale.server.host", membership.bindAddress());
    server.put("ui.host", membership.bindAddress());
    if (!isOperators()) {
      server.put(TLS + "port", port());
      server.put(TLS + "server.only", true);
      server.put(TLS + "client.auth.required", true);
      putStores(server, TLS + "server.", keys.serverStore(), keys.trustStore());
    }
    boolean isUiOff = settings.text("ui.port").filter(port -> port.startsWith("-")).isPresent();
    if (!isUiOff && settings.text(HTTPS + "keystore.path").isEmpty()) {
      server.put(HTTPS + "port", settings.port(HTTPS + "port").orElse(USUAL_HTTPS_PORT));
      server.put(HTTPS + "need.client.auth", true);
      putStores(server, HTTPS, keys.serverStore(), keys.trustStore());
    }
    return server;
  }

  /** For the commands on this machine, under its storm.yaml. */
  public Map<String, Object> clientSettings() {
    Map<String, Object> client = clientSettings(keys.serverStore(), keys.trustStore());
    client.put("gale.target", "server");
    client.put(PORT, plainPort());
    return client;
  }

  /** A whole storm.yaml, which Storm's own client reads too. */
  public Map<String, Object> userSettings(Path folder) {
    return clientSettings(
        folder.resolve(ClusterKeys.USER_STORE), folder.resolve(ClusterKeys.TRUST_STORE));
  }

  private Map<String, Object> clientSettings(Path keyStore, Path trustStore) {
    Map<String, Object> client = new TreeMap<>();
    client.put("nimbus.seeds", membership.masters());
    if (!isOperators()) {
      client.put("nimbus.thrift.client.use.tls", true);
      client.put(TLS + "port", port());
      putStores(client, TLS + "client.", keyStore, trustStore);
    }
    return client;
  }

  /** In the way that all of Storm's TLS settings are named. */
  static void putStores(Map<String, Object> conf, String prefix, Path keyStore, Path trustStore) {
    conf.put(prefix + "keystore.path", keyStore.toString());
    conf.put(prefix + "keystore.password", Keytool.PASSWORD);
    conf.put(prefix + "truststore.path", trustStore.toString());
    conf.put(prefix + "truststore.password", Keytool.PASSWORD);
  }
}
