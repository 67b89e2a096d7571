package dev.gale.server;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import dev.gale.bridge.RefusedException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Map;
import java.util.Objects;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManagerFactory;

/** Storm's {@code drpc.https.*} or {@code ui.https.*} settings. */
final class WebTls extends HttpsConfigurator {
  static final String NEED_CERTIFICATE = "need.client.auth";
  private static final String WANT_CERTIFICATE = "want.client.auth";
  private static final String RELOAD = "enable.ssl.reload";

  private final boolean needsCertificate;
  private final boolean wantsCertificate;

  private WebTls(SSLContext context, boolean needsCertificate, boolean wantsCertificate) {
    super(context);
    this.needsCertificate = needsCertificate;
    this.wantsCertificate = wantsCertificate;
  }

  static WebTls of(Map<String, Object> conf, String prefix) {
    if (isOn(conf, prefix + RELOAD)) {
      throw new RefusedException(
          prefix
              + RELOAD
              + " is not supported. Remove it, and restart the server for a new certificate.");
    }
    boolean needs = isOn(conf, prefix + NEED_CERTIFICATE);
    boolean wants = isOn(conf, prefix + WANT_CERTIFICATE);
    try {
      var keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      String keyPassword =
          text(
              conf,
              prefix + "key.password",
              text(conf, prefix + "keystore.password", /* otherwise= */ ""));
      keys.init(load(conf, prefix + "keystore"), keyPassword.toCharArray());
      // The JDK's own trust store would let in whoever has a certificate from a public authority.
      var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(needs || wants ? load(conf, prefix + "truststore") : null);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
      return new WebTls(context, needs, wants);
    } catch (IOException | GeneralSecurityException e) {
      throw new RefusedException("Cannot read the stores that " + prefix + "* name: " + e, e);
    }
  }

  private static KeyStore load(Map<String, Object> conf, String store)
      throws IOException, GeneralSecurityException {
    String path = text(conf, store + ".path", "");
    if (path.isEmpty()) {
      throw new RefusedException("HTTPS needs " + store + ".path.");
    }
    KeyStore loaded = KeyStore.getInstance(text(conf, store + ".type", "JKS"));
    try (InputStream file = Files.newInputStream(Path.of(path))) {
      loaded.load(file, text(conf, store + ".password", "").toCharArray());
    }
    return loaded;
  }

  private static String text(Map<String, Object> conf, String key, String otherwise) {
    return Objects.toString(conf.get(key), otherwise);
  }

  private static boolean isOn(Map<String, Object> conf, String key) {
    Object value = conf.get(key);
    if (value != null && !(value instanceof Boolean)) {
      throw new RefusedException(key + " must be true or false, without quotes.");
    }
    return Boolean.TRUE.equals(value);
  }

  boolean authenticates() {
    return needsCertificate;
  }

  @Override
  public void configure(HttpsParameters connection) {
    SSLParameters parameters = getSSLContext().getDefaultSSLParameters();
    if (needsCertificate) {
      parameters.setNeedClientAuth(true);
    } else {
      parameters.setWantClientAuth(wantsCertificate);
    }
    connection.setSSLParameters(parameters);
  }
}
