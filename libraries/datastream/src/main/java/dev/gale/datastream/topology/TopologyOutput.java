package dev.gale.datastream.topology;

import dev.gale.bridge.Deployment;
import dev.gale.bridge.state.Checkpointing;
import dev.gale.datastream.output.OutputOperator;
import dev.gale.datastream.plan.TopologyWithOutputs;
import dev.gale.flink.control.Launch;
import dev.gale.flink.task.WorkerSlot;
import dev.gale.plan.StateLayout;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.runtime.checkpoint.CheckpointException;
import org.apache.flink.runtime.checkpoint.CheckpointFailureReason;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.streaming.api.operators.ChainingStrategy;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.storm.Config;

/**
 * Emits the rows of the worker in its slot. A checkpoint's cut has the checkpoint's id, and is in
 * the output queue before the barrier comes.
 */
public final class TopologyOutput extends OutputOperator<Tuple2<Integer, byte[]>> {
  /** What the operator needs of the launch, which is too large to carry twice. */
  private record Facts(String launchId, String name, int workers, Checkpointing checkpointing)
      implements Serializable {}

  public static final class Factory extends OutputOperator.Factory<Tuple2<Integer, byte[]>> {
    private final Facts facts;

    public Factory(Launch launch) {
      Deployment deployment = launch.deployment();
      facts =
          new Facts(
              launch.id(),
              deployment.name(),
              deployment.workers(),
              Objects.requireNonNull(deployment.checkpointing()));
      // In the head's task, back pressure would hold up acks and credits.
      chainingStrategy = ChainingStrategy.HEAD;
    }

    @Override
    protected TopologyOutput create(StreamOperatorParameters<Void> parameters) {
      return new TopologyOutput(parameters, facts);
    }
  }

  private final Facts facts;
  private final transient WorkerSlot slot;

  private TopologyOutput(StreamOperatorParameters<Void> parameters, Facts facts) {
    super(parameters);
    this.facts = facts;
    slot = WorkerSlot.of(task.getJobID(), task.getTaskInfo(), facts.launchId());
  }

  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    ListState<String> layouts =
        context
            .getOperatorStateStore()
            .getUnionListState(new ListStateDescriptor<>("layout", Types.STRING));
    try {
      checkJob();
      layouts.get().forEach(this::checkSuccessorOf);
    } catch (IllegalArgumentException e) {
      throw fatal(e);
    }
    boolean isFirst = task.getTaskInfo().getIndexOfThisSubtask() == 0;
    layouts.update(isFirst ? List.of(facts.checkpointing().layout()) : List.of());
  }

  /** The program may have changed its options since it added the topology. */
  private void checkJob() {
    JobSettings.check(task.getJobConfiguration(), facts.name(), facts.checkpointing().hasState());
    int subtasks = task.getTaskInfo().getNumberOfParallelSubtasks();
    if (subtasks != facts.workers()) {
      throw TopologyWithOutputs.refusal(
          facts.name(),
          "It has %d workers, but Flink runs %d subtasks. Only %s can rescale it."
              .formatted(facts.workers(), subtasks, Config.TOPOLOGY_WORKERS));
    }
  }

  private void checkSuccessorOf(String saved) {
    Map<String, String> conflicts =
        StateLayout.fromJson(saved)
            .conflictsWith(StateLayout.fromJson(facts.checkpointing().layout()));
    if (!conflicts.isEmpty()) {
      throw TopologyWithOutputs.refusal(
          facts.name(),
          StateLayout.explain(conflicts)
              + "Undo that change, or give the topology a new name and allow non-restored state.");
    }
  }

  @Override
  public void open() {
    slot.border().complete(outputQueue);
  }

  @Override
  public void processElement(StreamRecord<Tuple2<Integer, byte[]>> record) {
    throw new IllegalStateException("Only barriers come this way");
  }

  @Override
  public void prepareSnapshotPreBarrier(long id) throws InterruptedException {
    if (outputQueue.hasPassed(id)) {
      // A later checkpoint was aborted, which let out rows from behind this cut.
      task.declineCheckpoint(
          id, new CheckpointException(CheckpointFailureReason.CHECKPOINT_DECLINED_SUBSUMED));
      return;
    }
    outputQueue.emitUpTo(id);
    outputQueue.pass(id); // Through the mailbox, so that it runs after the barrier.
  }

  @Override
  public void notifyCheckpointAborted(long id) throws Exception {
    super.notifyCheckpointAborted(id);
    outputQueue.pass(id);
  }

  /** The only one comes when the job is drained, after the cut of its last savepoint. */
  @Override
  public void processWatermark(Watermark last) throws Exception {
    outputQueue.emitWaiting();
    super.processWatermark(last);
  }

  @Override
  public void close() throws Exception {
    slot.close();
    super.close();
  }
}
