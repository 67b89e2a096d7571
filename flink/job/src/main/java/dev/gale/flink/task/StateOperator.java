package dev.gale.flink.task;

import dev.gale.flink.control.VertexName;
import dev.gale.flink.state.KeyedStore;
import java.util.Objects;
import java.util.Set;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.runtime.state.CheckpointableKeyedStateBackend;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.jspecify.annotations.Nullable;

/** The keyed operator that holds its worker's managed state. It gets barriers, and no records. */
final class StateOperator extends PortOperator {
  private final String launchId;
  private final Set<String> dropped;
  private final transient RestoreMeter meter;
  private transient volatile @Nullable KeyedStore store;

  StateOperator(
      StreamOperatorParameters<Tuple2<Integer, byte[]>> parameters,
      String launchId,
      Set<String> dropped) {
    super(parameters, VertexName.STATE, launchId);
    this.launchId = launchId;
    this.dropped = dropped;
    meter = new RestoreMeter(parameters.getContainingTask().getEnvironment(), slot);
    meter.start();
  }

  @Override
  public void open() throws Exception {
    KeyedStateBackend<Integer> backend = getKeyedStateBackend();
    KeyedStore.verifyFilesOf(backend);
    KeyedStore opened = new KeyedStore(backend, launchId);
    if (!dropped.isEmpty()) {
      opened.drop(dropped, ((CheckpointableKeyedStateBackend<Integer>) backend).getKeyGroupRange());
    }
    meter.stop(); // Only now, as dropping a large state can take longer than reading it.
    store = opened;
    super.open();
  }

  KeyedStore store() {
    return Objects.requireNonNull(store);
  }

  /** The backend's snapshot follows this call, and mail waits until that is taken. */
  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    super.snapshotState(context);
    long id = context.getCheckpointId();
    onTaskThread(
        () -> {
          if (slot.find(VertexName.HEAD) instanceof HeadOperator head) {
            head.saved(id);
          }
        });
  }

  @Override
  public void close() throws Exception {
    meter.stop();
    slot.close(); // Bolts may read their state as they clean up.
    KeyedStore opened = store;
    if (opened != null) {
      opened.close();
    }
    super.close();
  }
}
