package dev.gale.server;

import static dev.gale.plan.Fixtures.wordCount;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.RefusedException;
import dev.gale.fuzz.Fuzzer;
import dev.gale.plan.Fixtures;
import dev.gale.plan.SerializedClasses;
import dev.gale.serialized.OldObjects;
import java.io.DataOutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.storm.generated.Bolt;
import org.apache.storm.generated.ComponentObject;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.grouping.PartialKeyGrouping;
import org.apache.storm.task.ShellBolt;
import org.apache.storm.thrift.TApplicationException;
import org.apache.storm.thrift.protocol.TBinaryProtocol;
import org.apache.storm.thrift.protocol.TMessageType;
import org.apache.storm.thrift.protocol.TProtocol;
import org.apache.storm.thrift.transport.TMemoryBuffer;
import org.apache.storm.thrift.transport.TSocket;
import org.apache.storm.thrift.transport.layered.TFramedTransport;
import org.apache.storm.utils.NimbusClient;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Submits get as far as a cluster that takes none, so that each finds the name free. */
class SubmitFuzzTest {
  private static final String FULL = "The cluster is full.";

  private final TestServer server = new TestServer(Map.of());

  @BeforeEach
  void fillCluster() {
    server.cluster.beforeDeploy =
        job -> {
          throw new ClusterException(FULL, null);
        };
  }

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void frames() throws Exception {
    TMemoryBuffer call = new TMemoryBuffer(1024);
    try (NimbusClient client = server.connect(Map.of())) {
      String jar = TestServer.upload(client.getClient(), Fixtures.jarOf("own"));
      new Nimbus.Client(new TBinaryProtocol(call)).send_submitTopology("a", jar, "{}", wordCount());
    }
    byte[] sample = Arrays.copyOf(call.getArray(), call.length());
    assertThat(replyTo(sample)).isEqualTo(FULL);

    Fuzzer.of(400, sample)
        .refusingWith(InvalidTopologyException.class)
        .feed(
            frame -> {
              String reply = replyTo(frame);
              if (reply.contains("failed in Gale's server") || reply.contains("Internal error")) {
                throw new AssertionError(reply);
              }
              if (!reply.equals(FULL)) {
                throw new InvalidTopologyException(reply);
              }
            });
  }

  /** Throws if the server hangs up without a word. */
  private String replyTo(byte[] frame) throws Exception {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.server.port())) {
      TProtocol replies = new TBinaryProtocol(new TFramedTransport(new TSocket(socket)));
      DataOutputStream out = new DataOutputStream(socket.getOutputStream());
      out.writeInt(frame.length);
      out.write(frame);
      return replies.readMessageBegin().type == TMessageType.EXCEPTION
          ? TApplicationException.readFrom(replies).getMessage()
          : "A declared exception";
    }
  }

  @Test
  void childOptionsAndOtherSettings() {
    Fuzzer.ofText(
            300,
            """
            {"topology.worker.childopts": "-Xmx2g -Dheap=%HEAP-MEM% -Xloggc:artifacts/gc.log",
             "topology.worker.gc.childopts": ["-XX:+UseG1GC", "-Xmx900k"],
             "worker.heap.memory.mb": 1000, "topology.environment": {"A": "b"}}""",
            """
            {"topology.workers": 2, "topology.acker.executors": 1, "topology.tasks": 3,
             "gale.overrides": {"gale.components": {"count": {"executors": 4}}},
             "topology.blobstore.map": {}, "gale.checkpoint.acks": true}""",
            """
            {"topology.metrics.consumer.register": [{"parallelism.hint": 1, "whitelist": ["a.*"],
              "class": "org.apache.storm.metric.LoggingMetricsConsumer"}],
             "topology.kryo.register": ["java.util.UUID"], "gale.storm.version": "1.2"}""")
        .refusingWith(InvalidTopologyException.class)
        .feedText(
            conf -> {
              try {
                server.nimbus.submitTopology("a", "", conf, wordCount());
              } catch (ClusterException e) {
                assertThat(e).hasMessage(FULL);
              }
            });
  }

  @Test
  void serializedClasses() {
    StormTopology topology = wordCount();

    Fuzzer.of(1000, topology.get_bolts().get("count").get_bolt_object().get_serialized_java())
        .feed(SerializedClasses::in);
  }

  @Test
  void objectsOfAnOlderStorm() {
    StormTopology topology = wordCount();
    topology.set_storm_version("1.2.2");
    Bolt bolt = topology.get_bolts().get("count");

    Fuzzer.of(
            2000,
            bolt.get_bolt_object().get_serialized_java(),
            Utils.javaSerialize(new ShellBolt("python", "split.py")),
            Utils.javaSerialize(
                List.of(new GlobalStreamId("a", "b"), new PartialKeyGrouping(), new int[] {1})))
        .refusingWith(RefusedException.class)
        .feed(
            bytes -> {
              bolt.set_bolt_object(ComponentObject.serialized_java(bytes));
              OldObjects.translated(topology);
            });
  }
}
