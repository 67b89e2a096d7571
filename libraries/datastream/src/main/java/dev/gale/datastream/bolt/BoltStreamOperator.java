package dev.gale.datastream.bolt;

import dev.gale.bridge.Deployment;
import dev.gale.bridge.state.Notes;
import dev.gale.bridge.worker.Worker;
import dev.gale.datastream.output.OutputOperator;
import dev.gale.datastream.plan.TopologyWithOutputs;
import dev.gale.flink.task.TaskResources;
import dev.gale.plan.Plan;
import dev.gale.runtime.StormWorkerFactory;
import java.time.Duration;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.ChainingStrategy;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.FileUtils;
import org.apache.flink.util.function.SerializableFunction;
import org.apache.storm.Config;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.tuple.Fields;
import org.apache.storm.utils.ObjectReader;

/**
 * The Flink operator that runs a {@link SingleBoltTopology} in a worker of its own. In front of
 * each barrier it puts a cut through that worker, so that a record is either in the checkpoint or
 * has had all its rows emitted.
 */
@SuppressWarnings("NullAway.Init") // Flink initializes its state first.
public final class BoltStreamOperator<T> extends OutputOperator<T> implements BoundedOneInput {
  public static final class Factory<T> extends OutputOperator.Factory<T> {
    private final SingleBoltTopology topology;
    private final TypeInformation<T> type;
    private final SerializableFunction<T, List<Object>> toValues;

    public Factory(
        SingleBoltTopology topology,
        TypeInformation<T> type,
        SerializableFunction<T, List<Object>> toValues) {
      this.topology = topology;
      this.type = type;
      this.toValues = toValues;
      chainingStrategy = ChainingStrategy.ALWAYS;
    }

    @Override
    protected BoltStreamOperator<T> create(StreamOperatorParameters<Void> parameters) {
      return new BoltStreamOperator<>(parameters, this);
    }
  }

  private final Factory<T> setup;
  private final transient InputQueue<T> inputQueue = new InputQueue<>();

  /** Cuts have ids of their own, since the end of input takes one too. */
  private final transient NavigableMap<Long, Long> cutByCheckpoint = new TreeMap<>();

  private transient Plan plan;
  private transient BoltOperatorState<T> saved;
  private transient TypeSerializer<T> copier;
  private transient TypeSerializer<T> spoutsCopier;
  private transient SingleWorkerHost host;
  private transient Worker worker;
  private boolean isObjectReused;
  private long lastCut;
  private boolean hasLastWatermark;
  private boolean hasInputEnded;

  private BoltStreamOperator(StreamOperatorParameters<Void> parameters, Factory<T> setup) {
    super(parameters);
    this.setup = setup;
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    saved =
        new BoltOperatorState<>(setup.topology.name(), context.getOperatorStateStore(), setup.type);
    try {
      plan = setup.topology.plan(task.getTaskInfo().getNumberOfParallelSubtasks());
      saved.checkAndRecord(plan);
    } catch (IllegalArgumentException e) {
      throw fatal(e);
    }
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The timer ends with the task.
  public void open() throws Exception {
    copier = getRuntimeContext().createSerializer(setup.type);
    spoutsCopier = copier.duplicate();
    isObjectReused = getRuntimeContext().isObjectReuseEnabled();
    // A restored row lacks its field names until it is copied.
    saved.openRecords().forEach(record -> add(copier.copy(record)));
    host =
        new SingleWorkerHost(
            task::failExternally,
            getMetricGroup(),
            TaskResources.createDirectory(task),
            saved.store(),
            List.of(inputQueue, outputQueue),
            new LinkedBlockingQueue<>(),
            new AtomicLong());
    TaskResources.releaseWithLoader(getRuntimeContext());
    Deployment deployment = TopologyWithOutputs.deploymentOf(plan);
    worker =
        new StormWorkerFactory()
            .create(deployment, task.getTaskInfo().getIndexOfThisSubtask(), host);
    worker.cuts().restore(saved.notes(), task.getTaskInfo().getAttemptNumber() > 0);
    worker.control(deployment.control());
    getProcessingTimeService()
        .scheduleWithFixedDelay(
            time -> warnIfItNeverAcks(), timeout().toMillis(), timeout().toMillis());
  }

  private void warnIfItNeverAcks() {
    if (!inputQueue.hasHadAcks() && inputQueue.unacked() > 0) {
      LOG.warn(
          "'{}' has acked none of its {} records, so each checkpoint holds them all. If it never acks, set {} to 0.",
          setup.topology.name(),
          inputQueue.unacked(),
          Config.TOPOLOGY_ACKER_EXECUTORS);
    }
  }

  @Override
  public void processElement(StreamRecord<T> record) throws InterruptedException {
    while (inputQueue.isFull()) {
      outputQueue.emitOrPause();
    }
    add(isObjectReused ? copier.copy(record.getValue()) : record.getValue());
  }

  private void add(T record) {
    inputQueue.add(record, () -> valuesOf(record));
  }

  /**
   * On the spout's thread. The bolt may change what it gets, which no replay or checkpoint must
   * see.
   */
  private List<Object> valuesOf(T record) {
    List<Object> values = setup.toValues.apply(spoutsCopier.copy(record));
    Fields fields = setup.topology.fields();
    if (values.size() != fields.size()) {
      throw new IllegalArgumentException(
          "The input of '%s' has the fields %s, but a record was turned into %d values."
              .formatted(setup.topology.name(), fields, values.size()));
    }
    return values;
  }

  /** Watermarks would overtake the records that the bolt holds, so only the last goes on. */
  @Override
  public void processWatermark(Watermark mark) {
    hasLastWatermark |= mark.getTimestamp() == Long.MAX_VALUE;
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpoint) throws Exception {
    Notes notes = cut();
    saved.update(inputQueue.openAtCut(), host.stateStore(), notes);
    cutByCheckpoint.put(checkpoint, lastCut);
    passCut();
  }

  private Notes cut() throws InterruptedException {
    // Without ackers no cut can tell what is open, so every record must go in front of it.
    while (!StormCommon.hasAckers(plan.submission().conf()) && inputQueue.unacked() > 0) {
      outputQueue.emitOrPause();
    }
    worker.cuts().cut(++lastCut);
    outputQueue.emitUpTo(lastCut);
    return host.cuts().take();
  }

  private void passCut() {
    worker.cuts().saved(lastCut);
    outputQueue.pass(lastCut);
  }

  @Override
  public void notifyCheckpointComplete(long checkpoint) throws Exception {
    super.notifyCheckpointComplete(checkpoint);
    NavigableMap<Long, Long> complete = cutByCheckpoint.headMap(checkpoint, true);
    if (!complete.isEmpty()) {
      commit(complete.lastEntry().getValue());
      complete.clear();
    }
  }

  /** After the input's end the task may close at once, and no successor would repeat the hook. */
  private void commit(long cut) throws InterruptedException {
    worker.cuts().commit(cut);
    long start = System.nanoTime();
    while (hasInputEnded
        && host.committed().get() < cut
        && System.nanoTime() - start < timeout().toNanos()) {
      outputQueue.emitOrPause();
    }
  }

  @Override
  public void endInput() throws Exception {
    awaitAcks();
    cut(); // Unanchored rows may still be on their way.
    passCut();
    hasInputEnded = true;
    if (!CheckpointingOptions.isCheckpointingEnabled(task.getJobConfiguration())) {
      commit(lastCut);
    }
    if (hasLastWatermark) {
      super.processWatermark(Watermark.MAX_WATERMARK);
    }
  }

  /** A bolt may hold tuples until its next tick, but not until more input comes. */
  private void awaitAcks() throws InterruptedException {
    long idleNanos = 0; // Leaves out the time that Flink takes to accept rows.
    for (long left = inputQueue.unacked(); left > 0; ) {
      long start = System.nanoTime();
      if (!outputQueue.emitOrPause()) {
        idleNanos += System.nanoTime() - start;
      }
      if (inputQueue.unacked() < left) {
        left = inputQueue.unacked();
        idleNanos = 0;
      } else if (idleNanos > timeout().toNanos()) {
        throw fatal(
            TopologyWithOutputs.refusal(
                setup.topology.name(),
                "Its input has ended, and for %d s it has acked none of the last %d records. Raise %s if it needs longer, or set %s to 0 to finish without them."
                    .formatted(
                        timeout().toSeconds(),
                        left,
                        Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS,
                        Config.TOPOLOGY_ACKER_EXECUTORS)));
      }
    }
  }

  private Duration timeout() {
    return Duration.ofSeconds(
        ObjectReader.getInt(plan.submission().conf().get(Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS)));
  }

  @Override
  public void close() throws Exception {
    if (worker != null) {
      worker.close();
    }
    if (host != null) {
      FileUtils.deleteDirectoryQuietly(host.directory().toFile());
    }
    super.close();
  }
}
