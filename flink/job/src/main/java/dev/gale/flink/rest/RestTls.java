package dev.gale.flink.rest;

import dev.gale.flink.internal.FlinkInternals;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedTrustManager;
import javax.net.ssl.X509TrustManager;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.SecurityOptions;
import org.jspecify.annotations.Nullable;

/**
 * Flink's TLS options for the JDK's HTTP client. That client insists on the host's name in the
 * certificate, where Flink lets a trust store of one's own suffice.
 */
final class RestTls {
  private RestTls() {}

  static @Nullable SSLContext context(Configuration config) throws Exception {
    SSLContext flinks = FlinkInternals.restClientTls(config); // It checks the options.
    if (config.get(SecurityOptions.SSL_REST_VERIFY_HOSTNAME)
        || config.contains(SecurityOptions.SSL_REST_CERT_FINGERPRINT)
        || option(config, "truststore").isEmpty()) {
      return flinks;
    }
    var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(load(config, "truststore", config.get(SecurityOptions.SSL_REST_TRUSTSTORE_TYPE)));
    TrustManager anyName = new AnyName((X509TrustManager) trust.getTrustManagers()[0]);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys(config), new TrustManager[] {anyName}, null);
    return context;
  }

  private static KeyManager[] keys(Configuration config)
      throws GeneralSecurityException, IOException {
    if (!SecurityOptions.isRestSSLAuthenticationEnabled(config)) {
      return new KeyManager[0];
    }
    var keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(
        load(config, "keystore", config.get(SecurityOptions.SSL_REST_KEYSTORE_TYPE)),
        option(config, "key-password").toCharArray());
    return keys.getKeyManagers();
  }

  private static KeyStore load(Configuration config, String name, String type)
      throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance(type);
    try (InputStream file = Files.newInputStream(Path.of(option(config, name)))) {
      store.load(file, option(config, name + "-password").toCharArray());
    }
    return store;
  }

  private static String option(Configuration config, String name) {
    return config.getString(
        "security.ssl.rest." + name, config.getString("security.ssl." + name, ""));
  }

  /** Checks the chain without the connection, which is where the name would come from. */
  private static final class AnyName extends X509ExtendedTrustManager {
    private final X509TrustManager trust;

    AnyName(X509TrustManager trust) {
      this.trust = trust;
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type)
        throws CertificateException {
      trust.checkServerTrusted(chain, type);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket)
        throws CertificateException {
      trust.checkServerTrusted(chain, type);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine)
        throws CertificateException {
      trust.checkServerTrusted(chain, type);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type)
        throws CertificateException {
      trust.checkClientTrusted(chain, type);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket)
        throws CertificateException {
      trust.checkClientTrusted(chain, type);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine)
        throws CertificateException {
      trust.checkClientTrusted(chain, type);
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
      return trust.getAcceptedIssuers();
    }
  }
}
