package dev.gale.cli.cluster.machines;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gale.guard.Keytool;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** Asks this machine's ZooKeeper whether it is part of a quorum. One that runs need not be. */
public record ZooKeeperProbe(String host, int port, Map<String, String> clientProperties) {
  private static final int TIMEOUT_MILLIS = 5000;
  private static final char[] PASSWORD = Keytool.PASSWORD.toCharArray();

  public boolean isInQuorum() {
    try (Socket socket = tls().getSocketFactory().createSocket()) {
      socket.connect(new InetSocketAddress(host, port), TIMEOUT_MILLIS);
      socket.setSoTimeout(TIMEOUT_MILLIS);
      socket.getOutputStream().write("srvr".getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8).contains("Mode: ");
    } catch (IOException | GeneralSecurityException away) {
      return false;
    }
  }

  private SSLContext tls() throws IOException, GeneralSecurityException {
    var keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(store("keyStore"), PASSWORD);
    var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(store("trustStore"));
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    return tls;
  }

  private KeyStore store(String name) throws IOException, GeneralSecurityException {
    File file = new File(clientProperties.getOrDefault("zookeeper.ssl." + name + ".location", ""));
    if (!file.isFile()) {
      throw new FileNotFoundException(file.toString());
    }
    return KeyStore.getInstance(file, PASSWORD);
  }
}
