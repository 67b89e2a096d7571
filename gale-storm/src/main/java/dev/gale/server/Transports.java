package dev.gale.server;

import static org.apache.storm.security.auth.ThriftConnectionType.NIMBUS;

import dev.gale.bridge.RefusedException;
import java.io.IOException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.security.auth.SimpleTransportPlugin;
import org.apache.storm.security.auth.digest.DigestSaslTransportPlugin;
import org.apache.storm.security.auth.kerberos.KerberosSaslTransportPlugin;
import org.apache.storm.utils.ObjectReader;

/** Picks the transports that Storm's settings ask for, and refuses those that would be unsafe. */
final class Transports {
  private static final String DIGEST = DigestSaslTransportPlugin.class.getName();
  private static final String KERBEROS = KerberosSaslTransportPlugin.class.getName();
  private static final String WAYS_TO_AUTHENTICATE =
      "Set %s to %s or %s, or use mutual TLS with %s: true."
          .formatted(
              Config.STORM_THRIFT_TRANSPORT_PLUGIN,
              DIGEST,
              KERBEROS,
              Config.NIMBUS_THRIFT_TLS_SERVER_ONLY);

  private Transports() {}

  static List<Transport> configuredIn(Map<String, Object> conf, InetAddress address) {
    List<Transport> transports = new ArrayList<>();
    boolean isTlsOnly =
        ObjectReader.getBoolean(conf.get(Config.NIMBUS_THRIFT_TLS_SERVER_ONLY), false);
    if (!isTlsOnly) {
      transports.add(withoutTls(conf));
    }
    if (isTlsOnly || ObjectReader.getInt(conf.get(Config.NIMBUS_THRIFT_TLS_PORT), 0) > 0) {
      transports.add(new TlsTransport(conf));
    }
    transports.forEach(transport -> check(transport, conf, address));
    return transports;
  }

  private static void check(Transport transport, Map<String, Object> conf, InetAddress address) {
    if (transport.port() < 0 || transport.port() > 65_535) {
      throw new RefusedException(transport.portKey() + " must be between 0 and 65535.");
    }
    if (transport.authenticates()) {
      return;
    }
    if (!address.isLoopbackAddress()) {
      throw new RefusedException(
          "%s is %s, but %s has no authentication, and whoever can submit can run code. %s"
              .formatted(
                  NimbusServer.HOST,
                  address.getHostAddress(),
                  transport.portKey(),
                  WAYS_TO_AUTHENTICATE));
    }
    if (conf.get(Authorization.AUTHORIZER) != null) {
      throw new RefusedException(
          "%s is set, but %s has no authentication, so it cannot tell who is calling. %s"
              .formatted(Authorization.AUTHORIZER, transport.portKey(), WAYS_TO_AUTHENTICATE));
    }
  }

  private static Transport withoutTls(Map<String, Object> conf) {
    String plugin = NIMBUS.getTransportPlugin(conf);
    if (plugin.equals(SimpleTransportPlugin.class.getName())) {
      return new OpenTransport(NIMBUS.getPort(conf), NIMBUS.getMaxBufferSize(conf));
    }
    if (!plugin.equals(DIGEST) && !plugin.equals(KERBEROS)) {
      String why =
          plugin.contains(".plain.") ? "checks no password" : "is not one that Gale serves";
      throw new RefusedException(
          "The transport " + plugin + " " + why + ". " + WAYS_TO_AUTHENTICATE);
    }
    try {
      return plugin.equals(DIGEST) ? SaslTransport.digest(conf) : SaslTransport.kerberos(conf);
    } catch (IOException | RuntimeException e) {
      throw new RefusedException("Cannot set up " + plugin + ": " + e.getMessage(), e);
    }
  }
}
