package dev.gale.server;

import static org.apache.storm.security.auth.ThriftConnectionType.NIMBUS_TLS;

import dev.gale.bridge.RefusedException;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLServerSocket;
import javax.net.ssl.SSLSocket;
import org.apache.storm.Config;
import org.apache.storm.security.auth.tls.ReloadableTsslTransportFactory;
import org.apache.storm.thrift.transport.TSocket;

/** Storm's TLS transport, whose key and trust stores are read again when they change. */
final class TlsTransport implements Transport {
  private static final List<String> STORE_KEYS =
      List.of(
          Config.NIMBUS_THRIFT_TLS_SERVER_KEYSTORE_PATH,
          Config.NIMBUS_THRIFT_TLS_SERVER_KEYSTORE_PASSWORD,
          Config.NIMBUS_THRIFT_TLS_SERVER_TRUSTSTORE_PATH,
          Config.NIMBUS_THRIFT_TLS_SERVER_TRUSTSTORE_PASSWORD);

  private final Map<String, Object> conf;

  TlsTransport(Map<String, Object> conf) {
    List<String> missing = STORE_KEYS.stream().filter(key -> conf.get(key) == null).toList();
    if (!missing.isEmpty()) {
      throw new RefusedException("TLS needs " + String.join(", ", missing) + " in storm.yaml.");
    }
    this.conf = conf;
  }

  @Override
  public String portKey() {
    return Config.NIMBUS_THRIFT_TLS_PORT;
  }

  @Override
  public int port() {
    return NIMBUS_TLS.getPort(conf);
  }

  @Override
  public boolean authenticates() {
    return NIMBUS_TLS.isClientAuthRequired(conf);
  }

  @Override
  public ServerSocket bind(InetAddress address) throws IOException {
    SSLServerSocket socket;
    try {
      socket =
          (SSLServerSocket)
              ReloadableTsslTransportFactory.getServerSocket(port(), 0, address, NIMBUS_TLS, conf)
                  .getServerSocket();
    } catch (Exception e) {
      if (e.getCause() instanceof BindException taken) {
        throw taken;
      }
      throw new RefusedException("Cannot read the server's TLS key store or trust store: " + e, e);
    }
    // Storm's factory only asks for a certificate, and lets in a client that sends none.
    socket.setNeedClientAuth(authenticates());
    return socket;
  }

  @Override
  public boolean isFramed() {
    return false;
  }

  @Override
  public Peer handshake(TSocket socket) throws IOException {
    SSLSocket tls = (SSLSocket) socket.getSocket();
    tls.startHandshake();
    // Spelt as Storm spells it, with a space after each comma, since ACLs hold such names.
    return new Peer(
        socket, authenticates() ? tls.getSession().getPeerPrincipal().toString() : null);
  }
}
