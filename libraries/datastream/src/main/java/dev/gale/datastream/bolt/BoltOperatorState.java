package dev.gale.datastream.bolt;

import dev.gale.bridge.state.Notes;
import dev.gale.datastream.plan.TopologyWithOutputs;
import dev.gale.plan.Plan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.OperatorStateStore;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.api.java.tuple.Tuple3;

/** A bolt operator's part of a checkpoint. The names of its states carry their format's version. */
final class BoltOperatorState<T> {
  private static final TypeInformation<byte[]> BYTES =
      PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO;

  private final String name;
  private final ListState<T> open;
  private final ListState<Tuple3<String, byte[], byte[]>> entries;
  private final ListState<Tuple2<String, String>> notes;

  /**
   * How many subtasks wrote managed state. It is not union state, since Flink cannot checkpoint
   * that once a subtask has finished.
   */
  private final ListState<Integer> statefulTasks;

  BoltOperatorState(String name, OperatorStateStore states, TypeInformation<T> type)
      throws Exception {
    this.name = name;
    open = states.getListState(new ListStateDescriptor<>("open.v1", type));
    entries =
        states.getListState(
            new ListStateDescriptor<>("entries.v1", Types.TUPLE(Types.STRING, BYTES, BYTES)));
    notes =
        states.getListState(
            new ListStateDescriptor<>("notes.v1", Types.TUPLE(Types.STRING, Types.STRING)));
    statefulTasks = states.getListState(new ListStateDescriptor<>("tasks.v1", Types.INT));
  }

  /**
   * Refuses a plan that would orphan or misroute the saved state, and records the parallelism of
   * one that fits.
   */
  void checkAndRecord(Plan plan) throws Exception {
    boolean hasState = !plan.state().managed().isEmpty();
    for (int tasks : statefulTasks.get()) {
      if (!hasState || tasks != plan.workers()) {
        throw TopologyWithOutputs.refusal(
            name,
            "Its state is that of a stateful bolt with parallelism %d. Keep it so, or give the bolt a new name and allow non-restored state."
                .formatted(tasks));
      }
    }
    statefulTasks.update(hasState ? List.of(plan.workers()) : List.of());
  }

  Iterable<T> openRecords() throws Exception {
    return open.get();
  }

  HeapStore store() throws Exception {
    HeapStore store = new HeapStore();
    entries.get().forEach(store::restore);
    return store;
  }

  Notes notes() throws Exception {
    Map<String, String> own = new HashMap<>();
    notes.get().forEach(note -> own.put(note.f0, note.f1));
    return new Notes(Map.of(name, own));
  }

  void update(List<T> openRecords, HeapStore store, Notes ofCut) throws Exception {
    open.update(openRecords);
    entries.update(store.entries());
    notes.update(
        ofCut.of(name).entrySet().stream()
            .map(note -> Tuple2.of(note.getKey(), note.getValue()))
            .toList());
  }
}
