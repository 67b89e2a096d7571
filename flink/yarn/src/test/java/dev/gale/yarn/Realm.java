package dev.gale.yarn;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.hadoop.minikdc.MiniKdc;

/** A Kerberos realm on loopback, with keys for Hadoop's servers and for one user. */
final class Realm implements AutoCloseable {
  static final String SERVER = "hadoop/localhost@EXAMPLE.COM";
  static final String USER = "alice";

  /** HDFS's default is a week. */
  static final Duration TOKEN_LIFE = Duration.ofSeconds(45);

  private final Path folder;
  private final MiniKdc kdc;

  /** This JVM then trusts it. */
  Realm(Path folder) throws Exception {
    this.folder = folder;
    Properties settings = MiniKdc.createConf();
    settings.setProperty(MiniKdc.KDC_BIND_ADDRESS, "127.0.0.1");
    kdc = new MiniKdc(settings, Files.createDirectory(folder).toFile());
    kdc.start();
    kdc.createPrincipal(serverKeytab().toFile(), "hadoop/localhost", "HTTP/localhost");
    kdc.createPrincipal(userKeytab().toFile(), USER);
  }

  Path serverKeytab() {
    return folder.resolve("hadoop.keytab");
  }

  Path userKeytab() {
    return folder.resolve(USER + ".keytab");
  }

  /** In place of a machine's /etc/krb5.conf. */
  String javaOption() {
    return "-Djava.security.krb5.conf=" + kdc.getKrb5conf();
  }

  Map<String, String> hadoopSettings() {
    Map<String, String> settings = new HashMap<>();
    settings.put("hadoop.security.authentication", "kerberos");
    for (String server : List.of("dfs.namenode", "dfs.datanode")) {
      settings.put(server + ".kerberos.principal", SERVER);
      settings.put(server + ".keytab.file", serverKeytab().toString());
    }
    for (String server : List.of("yarn.resourcemanager", "yarn.nodemanager")) {
      settings.put(server + ".principal", SERVER);
      settings.put(server + ".keytab", serverKeytab().toString());
    }
    settings.put("dfs.web.authentication.kerberos.principal", "HTTP/localhost@EXAMPLE.COM");
    settings.put("dfs.block.access.token.enable", "true");
    settings.put("ignore.secure.ports.for.testing", "true");
    settings.put("dfs.namenode.delegation.token.max-lifetime", "" + TOKEN_LIFE.toMillis());
    settings.put("dfs.namenode.delegation.token.renew-interval", "" + TOKEN_LIFE.toMillis());
    return settings;
  }

  @Override
  public void close() {
    kdc.stop();
  }
}
