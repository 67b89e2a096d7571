package dev.gale.e2e.server;

import dev.gale.bridge.ClassPath;
import dev.gale.bridge.client.JarLinker;
import dev.gale.flink.EmbeddedCluster;
import dev.gale.link.Linker;
import dev.gale.nimbus.GaleNimbus;
import dev.gale.server.NimbusServer;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.storm.utils.Utils;

/** A server in front of a Flink in this JVM. Topologies see only the jars that were uploaded. */
final class EmbeddedServer implements AutoCloseable {
  static final Path FIXTURES = Path.of("target/fixtures.jar").toAbsolutePath();

  private static final Path PLATFORM = Path.of("../../cli/platform/target").toAbsolutePath();

  final GaleNimbus nimbus;
  private final EmbeddedCluster flink;
  private final NimbusServer server;

  EmbeddedServer(Path directory, Map<String, Object> stormYaml) throws IOException {
    Map<String, Object> conf = Utils.merge(Utils.readDefaultConfig(), stormYaml);
    conf.put("nimbus.thrift.port", 0);
    flink = EmbeddedCluster.start(directory, 1, Map.of());
    nimbus = new GaleNimbus(flink, new ClassPath(platform(), List.of()), conf, Map.of());
    server = NimbusServer.start(nimbus, conf, linkerIn(directory));
  }

  private static JarLinker linkerIn(Path directory) throws IOException {
    Linker linker =
        new Linker(
            platform().stream().map(Path::of).toList(),
            Path.of("../../old-jars/libraries/target/lib"),
            directory.resolve("linked"),
            System.out::println);
    return (jars, builtFor) -> linker.link(jars, "", builtFor).jars();
  }

  static List<String> platform() throws IOException {
    return Stream.of(Files.readString(PLATFORM.resolve("classpath")).split(File.pathSeparator))
        .map(jar -> PLATFORM.resolve(jar.strip()).toString())
        .toList();
  }

  int port() {
    return server.port();
  }

  @Override
  public void close() {
    try (flink;
        nimbus) {
      server.close();
    }
  }
}
