package dev.gale.runtime.transport;

import dev.gale.bridge.worker.WorkerHost;
import dev.gale.plan.Edge;
import dev.gale.plan.Plan;
import dev.gale.plan.PlannedExecutor;
import dev.gale.plan.StreamTable;
import dev.gale.runtime.sync.WakeUpSignal;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;
import org.apache.storm.Config;
import org.apache.storm.utils.ObjectReader;
import org.jspecify.annotations.Nullable;

/**
 * Connects one worker's executors to each other and to the other workers. A pair is connected when
 * it is first used. Thread-safe once all executors have joined.
 */
public final class Exchange {

  /** One executor's ends. Only a bolt's inbox and only a spout's ack inbox get anything. */
  public record Endpoint(Outbox outbox, Inbox inbox, AckInbox ackInbox) {}

  private record Member(Endpoint endpoint, ValuesCodec encoder, ValuesCodec decoder) {}

  private record Pair(int from, int to) {}

  final Flusher flusher;
  final TupleWeigher weigher;
  final LongSupplier nanoClock;

  /** While a cut is under way, any wait for credit may be one that its markers depend on. */
  volatile boolean isCutting;

  /** While Flink restarts its tasks, tuples and acks for other workers wait with their senders. */
  volatile boolean isConnected = true;

  private final Executor helper;
  private final Plan plan;
  private final StreamTable streams;
  private final WorkerHost host;
  private final BiConsumer<String, Throwable> failOver;
  private final int capacity;
  private final boolean triesSerialization;
  private final Map<Integer, Member> members = new ConcurrentHashMap<>();
  private final Map<Pair, RemoteLink> remoteLinks = new ConcurrentHashMap<>();
  private final Map<Pair, RemoteChannel> remoteChannels = new ConcurrentHashMap<>();
  private final Map<String, Integer> sendersByComponent = new HashMap<>();
  private final Map<List<String>, Edge.Kind> edgeKinds = new HashMap<>();

  /**
   * Connects nothing yet.
   *
   * @param helper reads the acks of a spout that does not
   * @param failOver takes a component and the error that the whole worker must restart for
   */
  public Exchange(
      Plan plan,
      StreamTable streams,
      WorkerHost host,
      Executor helper,
      LongSupplier nanoClock,
      BiConsumer<String, Throwable> failOver) {
    this(plan, streams, host, helper, nanoClock, failOver, new Flusher());
  }

  private Exchange(
      Plan plan,
      StreamTable streams,
      WorkerHost host,
      Executor helper,
      LongSupplier nanoClock,
      BiConsumer<String, Throwable> failOver,
      Flusher flusher) {
    this.flusher = flusher;
    this.helper = helper;
    this.nanoClock = nanoClock;
    this.plan = plan;
    this.streams = streams;
    this.host = host;
    this.failOver = failOver;
    Map<String, Object> conf = plan.submission().conf();
    capacity =
        Math.max(1, ObjectReader.getInt(conf.get(Config.TOPOLOGY_EXECUTOR_RECEIVE_BUFFER_SIZE)));
    long queues = plan.executors().stream().filter(e -> !e.isSpout()).count() / plan.workers();
    weigher = TupleWeigher.of(Runtime.getRuntime().maxMemory(), queues, capacity);
    triesSerialization =
        ObjectReader.getBoolean(conf.get(Config.TOPOLOGY_TESTING_ALWAYS_TRY_SERIALIZE), false);
    for (Edge edge : plan.edges()) {
      sendersByComponent.merge(edge.to(), plan.executorsOf(edge.from()).size(), Integer::sum);
      edgeKinds.put(List.of(edge.from(), edge.to()), edge.kind());
    }
  }

  /** Adds one of this worker's executors, whose thread waits on {@code wakeUp}. */
  public Endpoint join(PlannedExecutor executor, WakeUpSignal wakeUp) {
    return join(executor, new Outbox(this, executor, wakeUp, plan.executors().size()));
  }

  /** Adds an executor that runs on the thread of {@code leader}, and shares its wake-up signal. */
  public Endpoint joinBehind(Endpoint leader, PlannedExecutor executor) {
    Outbox outbox = new Outbox(this, executor, leader.outbox().wakeUp, plan.executors().size());
    leader.outbox().follower = outbox;
    return join(executor, outbox);
  }

  private Endpoint join(PlannedExecutor executor, Outbox outbox) {
    Endpoint endpoint =
        new Endpoint(outbox, new Inbox(outbox.wakeUp, nanoClock), new AckInbox(outbox, helper));
    admit(executor, endpoint);
    return endpoint;
  }

  /** Takes over a spout, without what it has under way. Call under the lock of its outbox. */
  public void adopt(PlannedExecutor spout, Endpoint endpoint) {
    endpoint.outbox().moveTo(this);
    endpoint.ackInbox().disconnect();
    admit(spout, endpoint);
  }

  private void admit(PlannedExecutor executor, Endpoint endpoint) {
    Map<String, Object> conf = plan.submission().conf();
    members.put(
        executor.index(),
        new Member(endpoint, new ValuesCodec(conf, streams), new ValuesCodec(conf, streams)));
  }

  public void disconnect() {
    isConnected = false;
  }

  /** Both ends of each way between workers count from zero again, since one of them may be new. */
  public void forgetPeers() {
    remoteChannels.values().forEach(RemoteChannel::close);
    remoteChannels.clear();
    remoteLinks.values().forEach(RemoteLink::startOver);
  }

  /** Sends what has waited. Every worker must be ready for it. */
  public void reconnect() {
    if (!isConnected) {
      isConnected = true;
      members.values().forEach(member -> member.endpoint().outbox().flushAll());
    }
  }

  /**
   * An empty, disconnected exchange with the same timed flush. A stopped executor that is stuck in
   * user code knows only this one, so nothing from before a rollback can get into that.
   */
  public Exchange successor() {
    forgetPeers();
    Exchange successor = new Exchange(plan, streams, host, helper, nanoClock, failOver, flusher);
    successor.disconnect();
    return successor;
  }

  /** Call once the successor has taken over the spouts, so that nothing here can reach them. */
  public void dismissAll() {
    members.clear();
  }

  /** The timed flush. Run it on a thread of its own, and interrupt that to stop it. */
  public Runnable timedFlush() {
    return flusher;
  }

  public void setCutting(boolean isCutting) {
    this.isCutting = isCutting;
  }

  /** Takes a frame from another worker. */
  public void receive(byte[] frame) {
    Pair pair = new Pair(Frames.from(frame), Frames.to(frame));
    switch (Frames.kind(frame)) {
      case Frames.TUPLES -> remoteChannels.computeIfAbsent(pair, this::openChannel).accept(frame);
      case Frames.ACKS -> member(pair.to()).endpoint().ackInbox().accept(frame);
      case Frames.CREDIT -> {
        ByteBuffer body = Frames.body(frame);
        Objects.requireNonNull(remoteLinks.get(pair)).credit(body.getLong(), body.getLong());
      }
      default -> throw new IllegalArgumentException("No frame is of kind " + Frames.kind(frame));
    }
  }

  private RemoteChannel openChannel(Pair pair) {
    Member receiver = member(pair.to());
    Inbox inbox = receiver.endpoint().inbox();
    RemoteChannel channel =
        new RemoteChannel(spec(pair), inbox, host.feedback(), receiver.decoder());
    inbox.connect(channel);
    return channel;
  }

  Link connect(Outbox outbox, PlannedExecutor from, int target) {
    Pair pair = new Pair(from.index(), target);
    ChannelSpec spec = spec(pair);
    ValuesCodec encoder = member(from.index()).encoder();
    if (spec.to().worker() == from.worker()) {
      Inbox inbox = member(target).endpoint().inbox();
      return new LocalLink(outbox, spec, inbox, triesSerialization ? encoder : null);
    }
    WorkerHost.Wire wire =
        spec.kind() == Edge.Kind.FEEDBACK
            ? host.feedback()
            : host.edge(from.component(), spec.to().component());
    RemoteLink link = new RemoteLink(this, outbox, spec, wire, encoder);
    remoteLinks.put(pair, link);
    return link;
  }

  /** Null if the plan has no such spout. */
  @Nullable AckLink connectAcks(PlannedExecutor bolt, int spoutIndex) {
    if (spoutIndex >= plan.executors().size() || !plan.executors().get(spoutIndex).isSpout()) {
      return null;
    }
    PlannedExecutor spout = plan.executors().get(spoutIndex);
    if (spout.worker() != bolt.worker()) {
      return new AckLink.Remote(this, bolt, spout, host.feedback());
    }
    AckInbox inbox = member(spoutIndex).endpoint().ackInbox();
    AckLink link = new AckLink.Local(inbox);
    inbox.connect(link.pipe, bolt.index(), plan.flowOrder().indexOf(bolt.component()));
    return link;
  }

  /** Frees a loop that may be deadlocked, unless this worker's loops already hold too much. */
  void keepLoopTurning(PlannedExecutor waiting) {
    Inbox inbox = member(waiting.index()).endpoint().inbox();
    if (inbox.loopBacklog() > 4L * capacity) {
      long circling =
          members.values().stream().mapToLong(m -> m.endpoint().inbox().loopBacklog()).sum();
      if (circling > weigher.weightThatFits(Runtime.getRuntime().maxMemory() / 2)) {
        failOver.accept(
            waiting.component(),
            new IllegalStateException(
                ("The loop through '%s' emits more tuples than it finishes: they fill half"
                        + " of the heap. End it with a hop limit or a filter, or give it a larger heap.")
                    .formatted(waiting.component())));
        return;
      }
    }
    inbox.overdrawFeedback();
  }

  private ChannelSpec spec(Pair pair) {
    PlannedExecutor from = plan.executors().get(pair.from());
    PlannedExecutor to = plan.executors().get(pair.to());
    Edge.Kind kind =
        Objects.requireNonNull(edgeKinds.get(List.of(from.component(), to.component())));
    return ChannelSpec.of(
        from, to, kind, capacity, sendersByComponent.getOrDefault(to.component(), 1));
  }

  private Member member(int executor) {
    return Objects.requireNonNull(members.get(executor));
  }
}
