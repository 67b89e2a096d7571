package dev.gale.server;

import dev.gale.bridge.RefusedException;
import dev.gale.config.GaleKeys;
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

  private Transports() {}

  static List<Transport> configuredIn(Map<String, Object> conf, InetAddress address) {
    List<Transport> transports = new ArrayList<>();
    boolean isTlsOnly =
        ObjectReader.getBoolean(conf.get(Config.NIMBUS_THRIFT_TLS_SERVER_ONLY), false);
    if (!isTlsOnly) {
      transports.add(withoutTls(Service.NIMBUS, conf));
    }
    if (isTlsOnly || ObjectReader.getInt(conf.get(Config.NIMBUS_THRIFT_TLS_PORT), 0) > 0) {
      transports.add(new TlsTransport(conf));
    }
    transports.forEach(transport -> check(Service.NIMBUS, transport, conf, address));
    return transports;
  }

  /** For a service that Storm's clients cannot reach over TLS. */
  static Transport of(Service service, Map<String, Object> conf, InetAddress address) {
    Transport transport = withoutTls(service, conf);
    check(service, transport, conf, address);
    return transport;
  }

  private static void check(
      Service service, Transport transport, Map<String, Object> conf, InetAddress address) {
    if (transport.port() < 0 || transport.port() > 65_535) {
      throw new RefusedException(transport.portKey() + " must be between 0 and 65535.");
    }
    if (transport.authenticates()) {
      return;
    }
    if (!address.isLoopbackAddress()) {
      throw new RefusedException(
          "%s is %s, but %s has no authentication, and whoever %s. %s"
              .formatted(
                  GaleKeys.SERVER_HOST,
                  address.getHostAddress(),
                  transport.portKey(),
                  service == Service.NIMBUS
                      ? "can submit can run code"
                      : "connects can call any function or answer for it",
                  waysToAuthenticate(service)));
    }
    if (conf.get(service.authorizerKey()) != null) {
      throw new RefusedException(
          "%s is set, but %s has no authentication, so it cannot tell who is calling. %s"
              .formatted(
                  service.authorizerKey(), transport.portKey(), waysToAuthenticate(service)));
    }
  }

  private static Transport withoutTls(Service service, Map<String, Object> conf) {
    String plugin = service.type.getTransportPlugin(conf);
    if (plugin.equals(SimpleTransportPlugin.class.getName())) {
      return new OpenTransport(
          service.portKey, service.type.getPort(conf), service.type.getMaxBufferSize(conf));
    }
    if (!plugin.equals(DIGEST) && !plugin.equals(KERBEROS)) {
      String why =
          plugin.contains(".plain.") ? "checks no password" : "is not one that Gale serves";
      throw new RefusedException(
          "The transport " + plugin + " " + why + ". " + waysToAuthenticate(service));
    }
    try {
      return plugin.equals(DIGEST)
          ? SaslTransport.digest(service, conf)
          : SaslTransport.kerberos(service, conf);
    } catch (IOException | RuntimeException e) {
      throw new RefusedException("Cannot set up " + plugin + ": " + e.getMessage(), e);
    }
  }

  private static String waysToAuthenticate(Service service) {
    String otherWay =
        service == Service.NIMBUS
            ? "use mutual TLS with " + Config.NIMBUS_THRIFT_TLS_SERVER_ONLY + ": true"
            : "give 'gale server' --no-drpc";
    return "Set %s to %s or %s, or %s."
        .formatted(Config.STORM_THRIFT_TRANSPORT_PLUGIN, DIGEST, KERBEROS, otherWay);
  }
}
