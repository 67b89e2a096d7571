package dev.gale.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Map;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** Writes the files by which test servers and their clients prove who they are. */
public record Credentials(Path directory) {
  public static final String PASSWORD = "changeit";

  Map<String, Object> digestLogin(String user, String password) throws Exception {
    return jaas(
        "StormClient { Digest required username=\"%s\" password=\"%s\"; };"
            .formatted(user, password));
  }

  Map<String, Object> jaas(String content) throws Exception {
    return Map.of(
        "java.security.auth.login.config",
        Files.writeString(Files.createTempFile(directory, "jaas", ""), content) + "");
  }

  public void createKeyStore(String file, String name) throws Exception {
    Process keytool =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                name,
                "-ext",
                "san=dns:localhost,ip:127.0.0.1",
                "-keystore",
                directory.resolve(file).toString(),
                "-storepass",
                PASSWORD)
            .redirectErrorStream(true)
            .redirectOutput(directory.resolve("keytool.log").toFile())
            .start();
    assertThat(keytool.waitFor()).isZero();
  }

  /** For a client that has no certificate of its own. */
  public SSLContext trusting(String file) throws Exception {
    var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(KeyStore.getInstance(directory.resolve(file).toFile(), PASSWORD.toCharArray()));
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);
    return context;
  }
}
