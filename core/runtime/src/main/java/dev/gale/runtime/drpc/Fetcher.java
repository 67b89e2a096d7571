package dev.gale.runtime.drpc;

import dev.gale.drpc.fetch.WaitingFetch;
import dev.gale.runtime.sync.WakeUpSignal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.storm.drpc.DRPCInvocationsClient;
import org.apache.storm.generated.DRPCRequest;
import org.apache.storm.shade.com.google.common.util.concurrent.Uninterruptibles;
import org.apache.storm.thrift.TException;
import org.apache.storm.thrift.protocol.TProtocol;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Waits at one server for a spout's requests, on a thread and a connection of its own, so that the
 * executor stays free for acks. It fetches only when the spout has just asked in vain, and gives
 * back what the spout does not take soon, so a paused or full spout keeps no request from others.
 */
final class Fetcher {
  private static final Logger LOG = LoggerFactory.getLogger(Fetcher.class);
  private static final DRPCRequest NONE = new DRPCRequest("", "");
  private static final long KEEP_NANOS = TimeUnit.MILLISECONDS.toNanos(20);
  private static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final Duration STOP_LIMIT = Duration.ofMillis(100);
  private static final Duration GIVE_BACK_LIMIT = Duration.ofSeconds(2);

  /** A server whose machine has gone closes no connection. */
  private static final long LOST_NANOS = 3 * WaitingFetch.LONGEST_WAIT.toNanos();

  /** The executor that the requests are for. */
  record Spout(Map<String, Object> conf, WakeUpSignal wakeUp, BooleanSupplier isLive) {}

  private enum State {
    CONNECTING,
    RESTING,
    FETCHING,
    OVER
  }

  private final Spout spout;
  private final String function;
  private final Thread thread;
  private final WakeUpSignal asked;
  private final Queue<DRPCRequest> requests = new ConcurrentLinkedQueue<>();
  private volatile State state = State.CONNECTING;
  private volatile long since = System.nanoTime();
  private volatile boolean isStopped;

  /** A spout that sleeps for longer than requests are kept would else never get one. */
  private volatile boolean hasMissed;

  private volatile @Nullable DRPCInvocationsClient connection;

  private Fetcher(Spout spout, String host, int port, String function) {
    this.spout = spout;
    this.function = function;
    thread = new Thread(() -> run(host, port), "gale-drpc-" + function);
    thread.setDaemon(true);
    asked = new WakeUpSignal(thread);
  }

  static Fetcher start(Spout spout, String host, int port, String function) {
    Fetcher fetcher = new Fetcher(spout, host, port, function);
    fetcher.thread.start();
    return fetcher;
  }

  /** An empty request if none waits, and null if the caller has to ask the server itself. */
  @Nullable DRPCRequest next(String wanted) {
    if (!wanted.equals(function)) {
      return null;
    }
    State seen = state;
    DRPCRequest request = requests.poll();
    if (request != null) {
      return request;
    }
    if (hasMissed) {
      hasMissed = false;
      return null;
    }
    if (seen == State.RESTING) {
      asked.raise();
    } else if (seen != State.FETCHING) {
      return null;
    } else if (System.nanoTime() - since > LOST_NANOS) {
      hangUp();
    }
    return NONE;
  }

  boolean hasBeenOverFor(long nanos) {
    return state == State.OVER && System.nanoTime() - since > nanos && requests.isEmpty();
  }

  /** Waits only while there may be requests to give back. */
  void stop() {
    boolean hasRequests = !requests.isEmpty();
    isStopped = true;
    asked.raise();
    if (state == State.RESTING
        || (state == State.FETCHING && System.nanoTime() - since < KEEP_NANOS)) {
      Uninterruptibles.joinUninterruptibly(thread, hasRequests ? GIVE_BACK_LIMIT : STOP_LIMIT);
    }
    hangUp();
  }

  private void hangUp() {
    DRPCInvocationsClient open = connection;
    if (open != null) {
      open.close();
    }
  }

  private void run(String host, int port) {
    try (DRPCInvocationsClient client = new DRPCInvocationsClient(spout.conf(), host, port)) {
      connection = client;
      serve(client.getClient().getOutputProtocol());
    } catch (TException | RuntimeException e) {
      LOG.debug("Cannot wait for requests at {}:{}, so the spout polls", host, port, e);
    } finally {
      enter(State.OVER);
    }
  }

  private void serve(TProtocol server) throws TException {
    giveBack(server); // Nothing yet, but it tells whether the server knows the call.
    enter(State.RESTING);
    int limit = 1;
    while (!isStopped && spout.isLive().getAsBoolean()) {
      if (asked.clear()) {
        if (requests.isEmpty() && !isStopped) {
          enter(State.FETCHING);
          requests.addAll(new WaitingFetch(function, limit, List.of()).callOver(server));
          limit = Math.min(2 * limit, WaitingFetch.MAX_REQUESTS);
          enter(State.RESTING);
          spout.wakeUp().raise();
        }
      } else if (requests.isEmpty() || System.nanoTime() - since < KEEP_NANOS) {
        asked.await(requests.isEmpty() ? IDLE_NANOS : KEEP_NANOS);
      } else {
        hasMissed = true;
        giveBack(server);
        limit = 1;
      }
    }
    giveBack(server);
  }

  private void giveBack(TProtocol server) throws TException {
    List<String> ids = new ArrayList<>();
    for (DRPCRequest request = requests.poll(); request != null; request = requests.poll()) {
      ids.add(request.get_request_id());
    }
    new WaitingFetch(function, 0, ids).callOver(server);
  }

  private void enter(State next) {
    since = System.nanoTime();
    state = next;
  }
}
