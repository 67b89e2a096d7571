package dev.gale.flink.task;

import dev.gale.bridge.worker.Worker;
import dev.gale.flink.control.VertexName;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.runtime.io.network.api.writer.ResultPartitionWriter;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;
import org.apache.flink.util.function.ThrowingRunnable;

/**
 * Carries frames between Flink's network and the worker in its slot. It runs no user code and never
 * waits for any, so barriers and cancellation always get through; the worker's credits bound what
 * it is handed.
 */
class PortOperator extends AbstractStreamOperator<Tuple2<Integer, byte[]>>
    implements OneInputStreamOperator<Tuple2<Integer, byte[]>, Tuple2<Integer, byte[]>> {

  /** Enough to share a flush, and few enough for barriers and control to get their turn. */
  private static final int FRAMES_PER_MAIL = 64;

  private record Outgoing(OutputTag<Tuple2<Integer, byte[]>> tag, Tuple2<Integer, byte[]> frame) {}

  final transient WorkerSlot slot;
  private final VertexName port;
  private final transient Environment environment;
  private final transient MailboxExecutor mailbox;
  private final transient TrafficMetrics trafficMetrics;
  private final transient Queue<Outgoing> outgoing = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean isWriteScheduled = new AtomicBoolean();

  PortOperator(
      StreamOperatorParameters<Tuple2<Integer, byte[]>> parameters,
      VertexName port,
      String launchId) {
    super(parameters);
    this.port = port;
    environment = parameters.getContainingTask().getEnvironment();
    mailbox = parameters.getMailboxExecutor();
    trafficMetrics = new TrafficMetrics(environment.getMetricGroup().getIOMetricGroup());
    slot = WorkerSlot.of(environment.getJobID(), environment.getTaskInfo(), launchId);
  }

  @Override
  public void open() throws Exception {
    slot.attach(port, this);
  }

  @Override
  public void processElement(StreamRecord<Tuple2<Integer, byte[]>> record) {
    slot.receive(record.getValue().f1);
  }

  /** For any thread. */
  void send(OutputTag<Tuple2<Integer, byte[]>> tag, int worker, byte[] frame) {
    outgoing.add(new Outgoing(tag, Tuple2.of(worker, frame)));
    scheduleWrite();
  }

  /** For any thread. */
  void showTraffic(Worker.Traffic traffic) {
    onTaskThread(() -> trafficMetrics.show(traffic));
  }

  /** For any thread. Does nothing once the task has ended. */
  final void onTaskThread(ThrowingRunnable<Exception> action) {
    try {
      mailbox.execute(action, "Gale");
    } catch (RejectedExecutionException e) {
      LOG.debug("{} has closed", port, e);
    }
  }

  private void scheduleWrite() {
    if (!outgoing.isEmpty() && isWriteScheduled.compareAndSet(false, true)) {
      onTaskThread(this::write);
    }
  }

  private void write() {
    Outgoing next;
    for (int i = 0; i < FRAMES_PER_MAIL && (next = outgoing.poll()) != null; i++) {
      output.collect(next.tag(), new StreamRecord<>(next.frame()));
    }
    // Frames are batches already: waiting for Flink's buffers to fill would only add latency.
    for (ResultPartitionWriter writer : environment.getAllWriters()) {
      writer.flushAll();
    }
    isWriteScheduled.set(false);
    scheduleWrite();
  }

  @Override
  public void close() throws Exception {
    slot.close();
    super.close();
  }
}
