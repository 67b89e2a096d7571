package dev.gale.cli.cluster.machines;

import static java.util.stream.Collectors.joining;

import dev.gale.bridge.RefusedException;
import dev.gale.flink.storage.FlinkStorage;
import dev.gale.guard.Keytool;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** The folder {@code keys} beside a cluster's storm.yaml, of which every machine has a copy. */
public record ClusterKeys(Path folder) {
  /** The certificates that the authority signs, and so those that a server or client trusts. */
  static final String TRUST_STORE = "trust.p12";

  static final String USER_STORE = "user.p12";

  private static final String AUTHORITY = "authority";
  private static final String AUTHORITY_PEM = "authority.pem";
  private static final String SERVER = "gale";
  private static final char[] PASSWORD = Keytool.PASSWORD.toCharArray();

  public static ClusterKeys beside(Path stormYaml) {
    return new ClusterKeys(stormYaml.toAbsolutePath().normalize().resolveSibling("keys"));
  }

  /** A folder that cannot be read must not pass for one with no keys. */
  public boolean exist() {
    if (Files.isDirectory(folder) && !Files.isExecutable(folder)) {
      throw new RefusedException(
          "Cannot read %s. It must belong to the user that runs Gale.".formatted(folder));
    }
    return Files.exists(idFile());
  }

  public String clusterId() throws IOException {
    return Files.readString(idFile()).strip();
  }

  /** For Flink and ZooKeeper, which trust this one key and no other. */
  Path machineStore() {
    return folder.resolve("machine.p12");
  }

  /**
   * For Gale's servers and ZooKeeper's, and for the commands that run on the cluster's own
   * machines.
   */
  Path serverStore() {
    return folder.resolve("server.p12");
  }

  Path trustStore() {
    return folder.resolve(TRUST_STORE);
  }

  /** Guards the cluster's data in a ZooKeeper that is not Gale's. */
  String zooKeeperPassword() throws IOException {
    return Files.readString(passwordFile()).strip();
  }

  /** Keeps the keys that exist, but for the servers', which must name their {@code hosts}. */
  public void create(List<String> hosts) throws IOException {
    FlinkStorage.createPrivately(folder);
    requirePrivate();
    if (!exist()) {
      Files.deleteIfExists(machineStore());
      Files.deleteIfExists(authorityStore());
      createMachineKey();
      createAuthority();
      Files.writeString(passwordFile(), UUID.randomUUID() + "\n");
    }
    String names =
        hosts.stream()
            .map(host -> (Membership.isAddress(host) ? "ip:" : "dns:") + host)
            .collect(joining(","));
    sign(serverStore(), SERVER, "-ext", "eku=serverAuth,clientAuth", "-ext", "san=" + names);
    if (!exist()) {
      Files.writeString(idFile(), UUID.randomUUID() + "\n");
    }
  }

  /** A copy may have lost the permissions. */
  public void requirePrivate() throws IOException {
    if (!PosixFilePermissions.toString(Files.getPosixFilePermissions(folder)).endsWith("------")) {
      throw new RefusedException(
          "Other users can enter %s, and whoever reads its keys can run code on the cluster. Close it with chmod 700."
              .formatted(folder));
    }
  }

  /** The key cannot serve, so no user can stand in for a master. */
  public void addUser(String name, Path target) throws IOException {
    if (!name.matches("\\w[\\w.@-]{0,63}") || name.equals(SERVER)) {
      throw new RefusedException(
          "'%s' cannot name a user. Use up to 64 letters, digits and . _ @ -, and not '%s'."
              .formatted(name, SERVER));
    }
    if (Files.exists(target)) {
      throw new RefusedException(target + " exists. Name a new folder for the user's key.");
    }
    FlinkStorage.createPrivately(target);
    sign(target.resolve(USER_STORE), name, "-ext", "eku=clientAuth");
    for (String file : List.of(TRUST_STORE, AUTHORITY_PEM)) {
      Files.copy(folder.resolve(file), target.resolve(file));
    }
  }

  /** ZooKeeper trusts only a certificate that has an entry of its own. */
  private void createMachineKey() throws IOException {
    Keytool.generate(machineStore(), "machine", "CN=gale-machine");
    copy(
        machineStore(),
        machineStore(),
        (from, to) -> {
          copyKey("machine", from, to);
          to.setCertificateEntry("trusted", from.getCertificate("machine"));
        });
  }

  private void createAuthority() throws IOException {
    Keytool.generate(authorityStore(), AUTHORITY, "CN=gale-authority", "-ext", "bc:c");
    copy(
        authorityStore(),
        trustStore(),
        (from, to) -> {
          Certificate authority = from.getCertificate(AUTHORITY);
          to.setCertificateEntry(AUTHORITY, authority);
          Files.writeString(
              folder.resolve(AUTHORITY_PEM),
              "-----BEGIN CERTIFICATE-----\n%s\n-----END CERTIFICATE-----\n"
                  .formatted(
                      Base64.getMimeEncoder(64, new byte[] {'\n'})
                          .encodeToString(authority.getEncoded())));
        });
  }

  /** keytool signs only within one store, so the new key is made in a copy of the authority's. */
  private void sign(Path target, String name, String... extensions) throws IOException {
    Path draft = Files.copy(authorityStore(), folder.resolve("." + UUID.randomUUID()));
    try {
      String[] options =
          Stream.concat(Stream.of("-signer", AUTHORITY), Stream.of(extensions))
              .toArray(String[]::new);
      Keytool.generate(draft, "key", "CN=" + name, options);
      copy(draft, target, (from, to) -> copyKey("key", from, to));
    } finally {
      Files.delete(draft);
    }
  }

  private interface Entries {
    void copy(KeyStore from, KeyStore to) throws GeneralSecurityException, IOException;
  }

  private static void copyKey(String alias, KeyStore from, KeyStore to)
      throws GeneralSecurityException {
    to.setKeyEntry(alias, from.getKey(alias, PASSWORD), PASSWORD, from.getCertificateChain(alias));
  }

  private static void copy(Path source, Path target, Entries entries) throws IOException {
    try {
      KeyStore copy = KeyStore.getInstance("PKCS12");
      copy.load(null, null);
      entries.copy(KeyStore.getInstance(source.toFile(), PASSWORD), copy);
      // A server reads its store again when it changes.
      Path draft = Files.createTempFile(target.toAbsolutePath().getParent(), ".key", null);
      try (OutputStream file = Files.newOutputStream(draft)) {
        copy.store(file, PASSWORD);
      }
      Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    } catch (GeneralSecurityException e) {
      throw new IOException("Cannot copy a key from " + source + ": " + e.getMessage(), e);
    }
  }

  private Path authorityStore() {
    return folder.resolve("authority.p12");
  }

  private Path passwordFile() {
    return folder.resolve("zookeeper-password");
  }

  /** Written last, so that it stands for all the keys. */
  private Path idFile() {
    return folder.resolve("cluster-id");
  }
}
