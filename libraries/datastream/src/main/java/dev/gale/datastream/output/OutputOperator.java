package dev.gale.datastream.output;

import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.checkpoint.CheckpointOptions;
import org.apache.flink.runtime.checkpoint.SavepointType;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.runtime.state.CheckpointStreamFactory;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.AbstractStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.OperatorSnapshotFutures;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;

/** An operator whose side outputs are the rows of an {@link OutputQueue}. */
public abstract class OutputOperator<T> extends AbstractStreamOperator<Void>
    implements OneInputStreamOperator<T, Void> {
  /** The main output stays empty. */
  public static final TypeInformation<Void> MAIN_TYPE = Types.VOID;

  /** Creates the operator in its task. */
  public abstract static class Factory<T> extends AbstractStreamOperatorFactory<Void>
      implements OneInputStreamOperatorFactory<T, Void> {
    protected abstract OutputOperator<T> create(StreamOperatorParameters<Void> parameters);

    @Override
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // Flink's signature.
    public <O extends StreamOperator<Void>> O createStreamOperator(
        StreamOperatorParameters<Void> parameters) {
      return (O) create(parameters);
    }

    @Override
    public Class<? extends StreamOperator<?>> getStreamOperatorClass(ClassLoader loader) {
      @SuppressWarnings("unchecked") // A class literal cannot be generic.
      var type = (Class<? extends StreamOperator<?>>) (Class<?>) OutputOperator.class;
      return type;
    }
  }

  protected final transient OutputQueue outputQueue;
  protected final transient Environment task;

  protected OutputOperator(StreamOperatorParameters<Void> parameters) {
    super(parameters);
    outputQueue = new OutputQueue(parameters.getMailboxExecutor(), output);
    task = parameters.getContainingTask().getEnvironment();
  }

  /** Nothing may follow the savepoint that a job stops with: its successor emits those rows. */
  @Override
  public OperatorSnapshotFutures snapshotState(
      long id, long timestamp, CheckpointOptions options, CheckpointStreamFactory streams)
      throws Exception {
    if (options.getCheckpointType() instanceof SavepointType savepoint
        && savepoint.isSynchronous()) {
      outputQueue.end();
    }
    return super.snapshotState(id, timestamp, options, streams);
  }

  @Override
  public void finish() throws Exception {
    outputQueue.end();
    super.finish();
  }

  /** Fails the job for good, since a restart would meet the same error. */
  protected static RuntimeException fatal(IllegalArgumentException refusal) {
    return new SuppressRestartsException(refusal);
  }
}
