package dev.gale.flink.ship;

import java.util.List;
import java.util.stream.Collectors;

/** For the JVMs of a Flink that Gale starts. */
public final class JvmFlags {
  /**
   * Flink's internal TLS trusts one key that all its processes share, and which names no host. Its
   * Netty 4.2 would refuse such a key between TaskManagers.
   */
  public static final String TLS_WITH_ANY_HOST =
      "-Dorg.apache.flink.shaded.netty4.io.netty.handler.ssl.defaultEndpointVerificationAlgorithm=NONE";

  private JvmFlags() {}

  /** The text of a file for {@code java @FILE}. Every user can read a command line. */
  public static String asArgumentFile(List<String> flags) {
    return flags.stream().map(JvmFlags::quoted).collect(Collectors.joining("\n", "", "\n"));
  }

  private static String quoted(String flag) {
    String escaped =
        flag.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n").replace("\r", "\\r");
    return '"' + escaped + '"';
  }
}
