package dev.gale.server;

import static dev.gale.plan.Fixtures.jarOf;
import static dev.gale.plan.Fixtures.wordCount;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.gale.blob.Upload;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.storm.generated.ComponentObject;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.thrift.TApplicationException;
import org.apache.storm.thrift.TException;
import org.apache.storm.thrift.protocol.TBinaryProtocol;
import org.apache.storm.thrift.protocol.TField;
import org.apache.storm.thrift.protocol.TList;
import org.apache.storm.thrift.protocol.TMessage;
import org.apache.storm.thrift.protocol.TMessageType;
import org.apache.storm.thrift.protocol.TProtocol;
import org.apache.storm.thrift.protocol.TType;
import org.apache.storm.thrift.transport.TSocket;
import org.apache.storm.thrift.transport.layered.TFramedTransport;
import org.apache.storm.utils.DRPCClient;
import org.apache.storm.utils.NimbusClient;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Each is refused in words, and the server goes on serving. */
@Timeout(120)
class BadCallsTest {
  private static final int MB = 1 << 20;

  private final TestServer server = new TestServer(Map.of());
  private final List<Socket> sockets = new ArrayList<>();

  @AfterEach
  void serverStillServes() throws Exception {
    try (server;
        NimbusClient client = server.connect(Map.of())) {
      TestServer.submit(client.getClient(), "afterwards");
      assertThat(server.cluster.jobs).hasSize(1);
    } finally {
      for (Socket socket : sockets) {
        socket.close();
      }
    }
  }

  @Test
  void largeCallIsToldTheSettingToRaise() throws Exception {
    Nimbus.Client nimbus = connect();
    assertThatThrownBy(() -> nimbus.getTopologyConf("x".repeat(8 * MB)))
        .isInstanceOf(TApplicationException.class)
        .hasMessageContainingAll("the limit is 1048576", "Raise nimbus.thrift.max_buffer_size");
  }

  @Test
  void declaredLengthsAreNotBelieved() throws Exception {
    assertRefusesDeclaredText(connect(), MB);

    Nimbus.Client nimbus = connect();
    TProtocol call = begin(nimbus, "beginCreateBlob");
    call.writeFieldBegin(new TField("meta", TType.STRUCT, (short) 2));
    call.writeFieldBegin(new TField("acl", TType.LIST, (short) 1));
    call.writeListBegin(new TList(TType.STRUCT, Integer.MAX_VALUE));
    assertRefused(nimbus, "exceed");
  }

  static void assertRefusesDeclaredText(Nimbus.Iface client, int bytes) throws TException {
    Nimbus.Client nimbus = (Nimbus.Client) client;
    TProtocol call = begin(nimbus, "getTopologyConf");
    call.writeFieldBegin(new TField("id", TType.STRING, (short) 1));
    call.writeI32(bytes);
    assertRefused(nimbus, "size exceeds limit");
  }

  @Test
  void deepNestingIsRefused() throws Exception {
    Nimbus.Client nimbus = connect();
    TProtocol call = begin(nimbus, "getLeader");
    for (int i = 0; i < 100_000; i++) {
      call.writeFieldBegin(new TField("unknown", TType.STRUCT, (short) 99));
    }
    assertRefused(nimbus, "depth");
  }

  @Test
  void callThatEndsEarlyIsRefused() throws Exception {
    Nimbus.Client nimbus = connect();
    begin(nimbus, "getLeader");
    assertRefused(nimbus, "does not end within");
  }

  @Test
  void idleClientsMakeRoomLongestFirst() throws Exception {
    Nimbus.Client latest = null;
    for (int i = 0; i <= Connections.MAX; i++) {
      latest = connect();
      latest.getLeader();
    }
    assertThat(isDropped(sockets.get(0), Duration.ofMinutes(1))).isTrue();
    assertThat(latest.getLeader().get_port()).isEqualTo(server.server.port());
  }

  @Test
  void halfSentCallsMakeRoomButIdleClientsStay() throws Exception {
    Nimbus.Client idle = connect();
    idle.getLeader();
    for (int i = 0; i <= Connections.MIN_BUDGET_BYTES / MB; i++) {
      connect().getLeader();
      new DataOutputStream(sockets.get(i + 1).getOutputStream()).writeInt(MB);
    }
    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () -> sockets.stream().skip(1).anyMatch(one -> isDropped(one, Duration.ofMillis(1))));
    assertThat(idle.getLeader().get_port()).isEqualTo(server.server.port());
  }

  @Test
  void limitsHoldBeforeAndAfterAPassword(@TempDir Path directory) throws Exception {
    Credentials files = new Credentials(directory);
    Map<String, Object> conf =
        new HashMap<>(files.jaas("StormServer { Digest required user_ann=\"a\"; };"));
    conf.put(
        "storm.thrift.transport",
        "org.apache.storm.security.auth.digest.DigestSaslTransportPlugin");
    try (TestServer guarded = new TestServer(conf);
        NimbusClient ann = guarded.connect(files.digestLogin("ann", "a"));
        NimbusClient again = guarded.connect(files.digestLogin("ann", "a"))) {
      Socket stranger = open(guarded.server.port());
      stranger.getOutputStream().write(ByteBuffer.allocate(5).put((byte) 1).putInt(MB).array());
      assertThat(new String(stranger.getInputStream().readAllBytes(), ISO_8859_1))
          .contains("Invalid payload header length");

      assertThat(ann.getClient().isTopologyNameAllowed("/".repeat(2 * MB))).isFalse();
      assertThatThrownBy(() -> ann.getClient().getTopologyConf("x".repeat(33 * MB)))
          .hasMessageContainingAll("the limit is 33554432", "in a blob");
      assertRefusesDeclaredText(again.getClient(), MB);
    }
  }

  @Test
  void drpcHasTheSameLimits() throws Exception {
    Map<String, Object> conf =
        Utils.merge(
            Utils.readDefaultConfig(),
            Map.of("drpc.port", 0, "drpc.invocations.port", 0, "drpc.http.port", -1));
    try (DrpcServer drpc = DrpcServer.start(conf);
        DRPCClient caller =
            new DRPCClient(conf, "127.0.0.1", (int) drpc.settings().get("drpc.port"))) {
      assertThatThrownBy(() -> caller.execute("f", "x".repeat(2 * MB)))
          .hasMessageContaining("Raise drpc.max_buffer_size");
    }
  }

  @Test
  void topologyThatIsMalformedOrHugeIsRefused() throws Exception {
    assertRefused(
        topology -> topology.get_bolts().get("count").get_common().set_json_conf("[".repeat(9999)),
        "config of 'count' is not a JSON object");
    assertRefused(
        topology ->
            topology.get_spouts().get("words").get_common().set_parallelism_hint(2_000_000_000),
        "at most 65535");
    assertRefused(
        topology -> {
          ComponentObject bolt = topology.get_bolts().get("count").get_bolt_object();
          bolt.set_serialized_java(Utils.gzip(bolt.get_serialized_java()));
        },
        "no serialized Java object");
    assertRefused(
        topology -> {
          for (int i = 0; i < 1000; i++) {
            topology.put_to_bolts("copy" + i, topology.get_bolts().get("count"));
          }
        },
        "1002 spouts and bolts");
    String consumer =
        """
        {"topology.metrics.consumer.register": [{"class": "C", "parallelism.hint": 1, "whitelist": "a"}]}""";
    assertThatThrownBy(() -> server.nimbus.submitTopology("a", "", consumer, wordCount()))
        .hasMessageContaining("A field in topology.metrics.consumer.register has the wrong type");
  }

  @Test
  void uploadsAreBoundedInSizeAndNumber() throws Exception {
    try (Upload upload = new Upload(MB)) {
      upload.append(ByteBuffer.allocate(MB));
      assertThatThrownBy(() -> upload.append(ByteBuffer.allocate(1)))
          .hasMessageContaining("over the limit of 1 MB");
    }
    Nimbus.Client nimbus = connect();
    String abandoned = nimbus.beginFileUpload();
    for (int i = 0; i < 256; i++) {
      nimbus.beginFileUpload();
    }
    assertThatThrownBy(() -> nimbus.finishFileUpload(abandoned)).hasMessageContaining("newer ones");
  }

  private void assertRefused(Consumer<StormTopology> damage, String fault) throws Exception {
    StormTopology topology = wordCount();
    damage.accept(topology);
    Nimbus.Client nimbus = connect();
    String jar = TestServer.upload(nimbus, jarOf("own"));
    assertThatThrownBy(() -> nimbus.submitTopology("a", jar, "{}", topology))
        .isInstanceOfSatisfying(
            InvalidTopologyException.class, e -> assertThat(e.get_msg()).contains(fault));
  }

  private static void assertRefused(Nimbus.Client nimbus, String fault) throws TException {
    nimbus.getOutputProtocol().getTransport().flush();
    assertThatThrownBy(nimbus::recv_getLeader)
        .isInstanceOf(TApplicationException.class)
        .hasMessageContaining(fault);
  }

  private static TProtocol begin(Nimbus.Client nimbus, String call) throws TException {
    nimbus.getOutputProtocol().writeMessageBegin(new TMessage(call, TMessageType.CALL, 0));
    return nimbus.getOutputProtocol();
  }

  private Nimbus.Client connect() throws IOException, TException {
    TSocket socket = new TSocket(open(server.server.port()));
    return new Nimbus.Client(new TBinaryProtocol(new TFramedTransport(socket)));
  }

  private Socket open(int port) throws IOException {
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
    sockets.add(socket);
    return socket;
  }

  /** One that is dropped for room is reset, and gets no reply as one that times out does. */
  private static boolean isDropped(Socket socket, Duration wait) {
    try {
      socket.setSoTimeout((int) wait.toMillis());
      socket.getInputStream().skipNBytes(1);
      return false;
    } catch (SocketException reset) {
      return true;
    } catch (IOException open) {
      return false;
    }
  }
}
