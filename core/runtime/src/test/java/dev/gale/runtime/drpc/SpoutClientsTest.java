package dev.gale.runtime.drpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.gale.bridge.PrivateField;
import dev.gale.drpc.fetch.WaitingFetch;
import dev.gale.runtime.sync.WakeUpSignal;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.storm.Config;
import org.apache.storm.drpc.DRPCInvocationsClient;
import org.apache.storm.drpc.DRPCSpout;
import org.apache.storm.generated.DRPCRequest;
import org.apache.storm.generated.DistributedRPCInvocations;
import org.apache.storm.thrift.TApplicationException;
import org.apache.storm.thrift.TException;
import org.apache.storm.thrift.protocol.TBinaryProtocol;
import org.apache.storm.thrift.protocol.TMessage;
import org.apache.storm.thrift.protocol.TMessageType;
import org.apache.storm.thrift.protocol.TProtocol;
import org.apache.storm.thrift.protocol.TProtocolUtil;
import org.apache.storm.thrift.protocol.TType;
import org.apache.storm.thrift.transport.TSocket;
import org.apache.storm.thrift.transport.layered.TFramedTransport;
import org.apache.storm.trident.spout.RichSpoutBatchTriggerer;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The test's thread is the executor, and another plays the server on a port of loopback. */
@Timeout(240)
class SpoutClientsTest {
  private static final Duration DEADLINE = Duration.ofMinutes(2);

  private final BlockingQueue<WaitingFetch> fetches = new LinkedBlockingQueue<>();
  private final BlockingQueue<List<DRPCRequest>> replies = new LinkedBlockingQueue<>();
  private final Queue<String> givenBack = new ConcurrentLinkedQueue<>();
  private final AtomicInteger polls = new AtomicInteger();
  private final AtomicInteger refusals = new AtomicInteger();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final WakeUpSignal wakeUp = new WakeUpSignal(Thread.currentThread());
  private volatile boolean isStorms;
  private ServerSocket port;
  private DRPCInvocationsClient client;

  @BeforeEach
  @SuppressWarnings("unchecked") // The spout's own list.
  void connect() throws Exception {
    port = new ServerSocket(0, 10, InetAddress.getLoopbackAddress());
    threads.execute(this::accept);
    Map<String, Object> conf =
        Utils.merge(Utils.readDefaultConfig(), Map.of(Config.STORM_NIMBUS_RETRY_TIMES, 0));
    DRPCSpout spout = new DRPCSpout("f");
    SpoutClients.installIn(new RichSpoutBatchTriggerer(spout, "s", "b"), conf, wakeUp, () -> true);
    var clients = (List<DRPCInvocationsClient>) PrivateField.DRPC_CLIENTS.get(spout);
    clients.add(
        new DRPCInvocationsClient(
            conf, port.getInetAddress().getHostAddress(), port.getLocalPort()));
    client = clients.get(0);
  }

  @AfterEach
  void stop() throws IOException {
    client.close();
    port.close();
    threads.shutdownNow();
  }

  private void accept() {
    try {
      while (!port.isClosed()) {
        Socket socket = port.accept();
        threads.execute(() -> serve(socket));
      }
    } catch (IOException closed) {
      // The test is over.
    }
  }

  private void serve(Socket socket) {
    try (socket) {
      TProtocol worker = new TBinaryProtocol(new TFramedTransport(new TSocket(socket)));
      while (!port.isClosed()) {
        answer(worker, worker.readMessageBegin());
      }
    } catch (IOException | TException | InterruptedException hungUp) {
      // The client has closed.
    }
  }

  private void answer(TProtocol worker, TMessage call) throws TException, InterruptedException {
    if (call.name.equals(WaitingFetch.METHOD) && !isStorms) {
      WaitingFetch fetch = WaitingFetch.readFrom(worker);
      givenBack.addAll(fetch.unused());
      if (fetch.limit() > 0) {
        fetches.add(fetch);
      }
      WaitingFetch.reply(worker, fetch.limit() > 0 ? replies.take() : List.of());
      return;
    }
    TProtocolUtil.skip(worker, TType.STRUCT);
    if (call.name.equals("fetchRequest")) {
      worker.writeMessageBegin(new TMessage(call.name, TMessageType.REPLY, call.seqid));
      String id = "poll-" + polls.incrementAndGet();
      new DistributedRPCInvocations.fetchRequest_result(new DRPCRequest("", id), null)
          .write(worker);
    } else {
      refusals.incrementAndGet();
      worker.writeMessageBegin(new TMessage(call.name, TMessageType.EXCEPTION, call.seqid));
      new TApplicationException(TApplicationException.UNKNOWN_METHOD).write(worker);
    }
    worker.getTransport().flush();
  }

  private String ask() throws TException {
    return client.fetchRequest("f").get_request_id();
  }

  private void askUntilAFetchWaits() {
    await().atMost(DEADLINE).until(() -> ask().isEmpty() && fetches.poll() != null);
  }

  @Test
  void anIdleSpoutCostsNoCallAndIsWokenByARequest() throws Exception {
    askUntilAFetchWaits();
    int before = polls.get();
    for (int i = 0; i < 100; i++) {
      assertThat(ask()).isEmpty();
    }
    assertThat(polls).hasValue(before);
    assertThat(fetches).isEmpty();
    assertThat(wakeUp.isRaised()).isFalse();

    replies.add(List.of(new DRPCRequest("", "1")));

    await().atMost(DEADLINE).until(wakeUp::isRaised);
  }

  @Test
  void whatASpoutDoesNotTakeGoesBackToTheServer() throws Exception {
    askUntilAFetchWaits();

    replies.add(List.of(new DRPCRequest("", "1"), new DRPCRequest("", "2")));

    await().atMost(DEADLINE).untilAsserted(() -> assertThat(givenBack).containsExactly("1", "2"));
    assertThat(ask()).as("a slow spout asks the server itself").startsWith("poll");
  }

  @Test
  void stormsOwnServerIsPolled() throws Exception {
    isStorms = true;

    await().atMost(DEADLINE).until(() -> ask().startsWith("poll") && refusals.get() > 0);

    for (int i = 0; i < 100; i++) {
      assertThat(ask()).startsWith("poll");
    }
    assertThat(fetches).isEmpty();
  }
}
