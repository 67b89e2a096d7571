package dev.gale.server;

import dev.gale.bridge.ClassPath;
import dev.gale.bridge.cluster.Hosting;
import dev.gale.nimbus.FakeCluster;
import dev.gale.nimbus.GaleNimbus;
import dev.gale.plan.Fixtures;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.NimbusClient;
import org.apache.storm.utils.Utils;

/** A server on a free port of loopback, in front of a cluster that runs nothing. */
final class TestServer implements AutoCloseable {
  final FakeCluster cluster = new FakeCluster();
  final GaleNimbus nimbus;
  final NimbusServer server;
  private final Map<String, Object> conf;

  TestServer(Map<String, Object> stormYaml) {
    conf = Utils.merge(Utils.readDefaultConfig(), Map.of("nimbus.thrift.port", 0));
    conf.putAll(stormYaml);
    cluster.hosting = Hosting.DEDICATED;
    nimbus =
        new GaleNimbus(cluster, new ClassPath(List.of("platform.jar"), List.of()), conf, Map.of());
    server = NimbusServer.start(nimbus, conf, (jars, builtFor) -> jars);
  }

  Map<String, Object> clientConf(Map<String, Object> own) {
    Map<String, Object> client = Utils.merge(conf, own);
    client.put("nimbus.seeds", List.of("localhost"));
    client.put("nimbus.thrift.port", server.port());
    client.put("nimbus.thrift.tls.port", server.port());
    client.put("storm.nimbus.retry.times", 0);
    return client;
  }

  /** Storm's own client, which asks for the leader and connects again. */
  NimbusClient connect(Map<String, Object> own) {
    return NimbusClient.Builder.withConf(clientConf(own)).build();
  }

  static String upload(Nimbus.Iface nimbus, byte[] jar) throws TException {
    String location = nimbus.beginFileUpload();
    int half = jar.length / 2;
    nimbus.uploadChunk(location, ByteBuffer.wrap(jar, 0, half));
    nimbus.uploadChunk(location, ByteBuffer.wrap(jar, half, jar.length - half));
    nimbus.finishFileUpload(location);
    return location;
  }

  static void submit(Nimbus.Iface nimbus, String name) throws TException, IOException {
    nimbus.submitTopology(name, upload(nimbus, Fixtures.jarOf("own")), "{}", Fixtures.wordCount());
  }

  @Override
  public void close() {
    server.close();
    nimbus.close();
  }
}
