package dev.gale.server;

import dev.gale.bridge.RefusedException;
import java.io.IOException;
import java.util.Map;
import org.apache.storm.security.auth.ClientAuthUtils;
import org.apache.storm.security.auth.ThriftConnectionType;
import org.apache.storm.security.auth.digest.DigestSaslTransportPlugin;
import org.apache.storm.security.auth.digest.JassPasswordProvider;
import org.apache.storm.security.auth.kerberos.KerberosSaslTransportPlugin;
import org.apache.storm.security.auth.sasl.SimpleSaslServerCallbackHandler;
import org.apache.storm.thrift.transport.TSaslServerTransport;
import org.apache.storm.thrift.transport.TSocket;
import org.apache.storm.thrift.transport.TTransport;
import org.apache.storm.thrift.transport.TTransportException;
import org.apache.storm.thrift.transport.TTransportFactory;

/** Storm's digest and Kerberos transports, set up from the JAAS file's StormServer section. */
record SaslTransport(String portKey, int port, TTransportFactory factory) implements Transport {

  static SaslTransport digest(Service service, Map<String, Object> conf) throws IOException {
    requireJaas(conf);
    var users =
        new SimpleSaslServerCallbackHandler(
            service.allowsImpersonation(conf), new JassPasswordProvider(conf));
    var factory = new TSaslServerTransport.Factory();
    // With no server name, clients may call this host by any of its names.
    factory.addServerDefinition(
        DigestSaslTransportPlugin.DIGEST,
        ClientAuthUtils.SERVICE,
        null,
        Map.of("com.sun.security.sasl.digest.realm", "gale"),
        users);
    return new SaslTransport(service.portKey, service.type.getPort(conf), factory);
  }

  static SaslTransport kerberos(Service service, Map<String, Object> conf) throws IOException {
    requireJaas(conf);
    KerberosSaslTransportPlugin plugin = new KerberosSaslTransportPlugin();
    // This type has no worker tokens, whose keys the plug-in would look for in ZooKeeper.
    plugin.prepare(ThriftConnectionType.NIMBUS_TLS, conf);
    return new SaslTransport(
        service.portKey,
        service.type.getPort(conf),
        plugin.getServerTransportFactory(service.allowsImpersonation(conf)));
  }

  private static void requireJaas(Map<String, Object> conf) {
    if (ClientAuthUtils.getConfiguration(conf) == null) {
      throw new RefusedException(
          "SASL needs java.security.auth.login.config in storm.yaml, naming a JAAS file with a"
              + " StormServer section.");
    }
  }

  @Override
  public boolean authenticates() {
    return true;
  }

  @Override
  public Peer handshake(TSocket socket) throws TTransportException {
    TTransport transport;
    try {
      transport = factory.getTransport(socket);
    } catch (RuntimeException e) {
      // Thrift wraps the reason, and Storm's Kerberos factory loses it.
      throw new TTransportException(
          "The client did not authenticate" + (e.getCause() == null ? "" : ": " + e.getCause()), e);
    }
    if (!(transport instanceof TSaslServerTransport sasl)
        || sasl.getSaslServer() == null
        || !sasl.getSaslServer().isComplete()) {
      throw new TTransportException("The client did not authenticate");
    }
    return new Peer(sasl, sasl.getSaslServer().getAuthorizationID());
  }
}
