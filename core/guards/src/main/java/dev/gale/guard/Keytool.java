package dev.gale.guard;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Makes TLS keys with the JDK's keytool, as the JDK has no API that makes a certificate. */
public final class Keytool {
  /** The format demands one. It is the folders' permissions that guard a key. */
  public static final String PASSWORD = "unguarded";

  private Keytool() {}

  /**
   * Adds a key to the PKCS #12 file {@code store}. It signs itself, unless {@code more} differs.
   */
  public static void generate(Path store, String alias, String subject, String... more)
      throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(List.of("-genkeypair", "-keyalg", "RSA", "-keysize", "3072"));
    command.addAll(List.of("-alias", alias, "-dname", subject, "-validity", "36500"));
    command.addAll(List.of("-startdate", "-1d")); // Another host's clock may be behind.
    command.addAll(List.of("-keystore", store.toString(), "-storepass", PASSWORD));
    command.addAll(List.of(more));
    Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
    if (keytool.onExit().join().exitValue() != 0) {
      throw new IOException(output.strip());
    }
  }
}
