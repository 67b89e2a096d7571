package dev.gale.process.parent;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** For the JVMs that Gale starts. */
public final class JvmFlags {
  /** The same as in bin/gale. Flink and Kryo reflect into these packages. */
  public static final List<String> COMMON =
      Stream.concat(
              Stream.of("-Dfile.encoding=UTF-8"),
              Stream.of(
                      "java.lang",
                      "java.lang.invoke",
                      "java.lang.reflect",
                      "java.io",
                      "java.net",
                      "java.nio",
                      "java.text",
                      "java.time",
                      "java.util",
                      "java.util.concurrent",
                      "java.util.concurrent.atomic",
                      "java.util.concurrent.locks",
                      "sun.nio.ch")
                  .map(name -> "--add-opens=java.base/" + name + "=ALL-UNNAMED"))
          .toList();

  /**
   * Flink's internal TLS trusts one key that all its processes share, and which names no host. Its
   * Netty 4.2 would refuse such a key between TaskManagers.
   */
  public static final String TLS_WITH_ANY_HOST =
      "-Dorg.apache.flink.shaded.netty4.io.netty.handler.ssl.defaultEndpointVerificationAlgorithm=NONE";

  /** The environment variables from which every JVM takes flags too. */
  public static final List<String> VARIABLES =
      List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");

  /** Keep a JVM small while it is quiet, and hold back none that is busy. */
  public static final List<String> FRUGAL =
      List.of(
          "-Xms16m",
          // Or loading classes would cause full collections.
          "-XX:MetaspaceSize=128m",
          // Or the few collections of a start would each double the young generation.
          "-XX:YoungGenerationSizeSupplement=0",
          // Or a thread's main loop stays in the interpreter for its first 60,000 rounds.
          "-XX:Tier3BackEdgeThreshold=2000",
          // At a random address, each JVM would have to change every page of a class archive.
          "-XX:+UnlockDiagnosticVMOptions",
          "-XX:ArchiveRelocationMode=0");

  /** Gives back what the compilers have used. Early updates of Java 17 lack it. */
  public static final String TRIM_NATIVE_HEAP = "-XX:TrimNativeHeapInterval=30000";

  /** A quote with no partner is an ordinary character. */
  private static final Pattern WORD = Pattern.compile("(?:\"[^\"]*+\"|'[^']*+'|\\S)++");

  private static final Pattern QUOTED = Pattern.compile("\"([^\"]*)\"|'([^']*)'");

  private JvmFlags() {}

  /** Splits flags at spaces outside quotes, as Flink's scripts and the JVM's variables do. */
  public static List<String> split(String flags) {
    return WORD.matcher(flags)
        .results()
        .map(word -> QUOTED.matcher(word.group()).replaceAll("$1$2"))
        .toList();
  }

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
