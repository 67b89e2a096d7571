package dev.gale.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.bridge.ClusterException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.storm.Config;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.thrift.server.TServer;
import org.apache.storm.thrift.server.TSimpleServer;
import org.apache.storm.thrift.transport.TServerSocket;
import org.apache.storm.thrift.transport.layered.TFramedTransport;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ServerLinkTest {
  private final List<String> calls = new CopyOnWriteArrayList<>();
  private ServerSocket socket;
  private ServerLink link;

  @BeforeEach
  void listen() throws Exception {
    socket = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
    Map<String, Object> conf = Utils.readDefaultConfig();
    conf.put(Config.NIMBUS_SEEDS, List.of(socket.getInetAddress().getHostAddress()));
    conf.put(Config.NIMBUS_THRIFT_PORT, socket.getLocalPort());
    link = new ServerLink(conf, false);
  }

  @AfterEach
  void close() throws Exception {
    link.close();
    socket.close();
  }

  @Test
  void leavesAStormNimbusAlone() throws Exception {
    TServer server = serve("{\"nimbus.seeds\": []}");
    try {
      assertThatThrownBy(() -> link.nimbus().killTopology("live"))
          .isInstanceOf(ClusterException.class)
          .hasMessageContaining("is a Storm Nimbus, not a Gale server");
      assertThat(calls).containsExactly("getNimbusConf");
    } finally {
      server.stop();
    }
  }

  @Test
  void handshakesWithAGaleServerOnce() throws Exception {
    TServer server = serve("{\"gale.version\": \"1\"}");
    try {
      link.nimbus().deactivate("live");
      link.nimbus().activate("live");
      assertThat(calls).containsExactly("getNimbusConf", "deactivate", "activate");
    } finally {
      server.stop();
    }
  }

  @Test
  void namesTheAddressAndCauseWhenNothingListens() throws Exception {
    socket.close();
    assertThatThrownBy(() -> link.nimbus().getTopologySummaries())
        .isInstanceOf(ClusterException.class)
        .hasMessageContaining(":" + socket.getLocalPort() + " (Connection refused")
        .hasMessageStartingWith("Cannot reach");
  }

  /** As a server does that wants another transport. */
  @Test
  void serverThatHangsUpIsNotCalledDown() {
    CompletableFuture<Void> hungUp =
        CompletableFuture.runAsync(
            () -> {
              try {
                socket.accept().close();
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });
    assertThatThrownBy(() -> link.nimbus().getTopologySummaries())
        .hasMessageStartingWith("Cannot log in")
        .hasMessageContaining("storm.thrift.transport");
    hungUp.join();
  }

  private TServer serve(String nimbusConf) throws Exception {
    Nimbus.Iface nimbus =
        NimbusProxy.of(
            call -> {
              calls.add(call.method().getName());
              return nimbusConf;
            });
    TServer server =
        new TSimpleServer(
            new TServer.Args(new TServerSocket(socket))
                .transportFactory(new TFramedTransport.Factory())
                .processor(new Nimbus.Processor<>(nimbus)));
    new Thread(server::serve).start();
    return server;
  }
}
