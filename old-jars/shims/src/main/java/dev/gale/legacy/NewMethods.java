package dev.gale.legacy;

import java.util.Map;
import java.util.Set;
import org.apache.storm.coordination.BatchOutputCollector;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.SharedMemory;
import org.apache.storm.spout.ISpoutOutputCollector;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.task.GeneralTopologyContext;
import org.apache.storm.task.IOutputCollector;
import org.apache.storm.topology.IBasicOutputCollector;
import org.apache.storm.topology.IWindowedBolt;
import org.apache.storm.topology.TupleFieldTimestampExtractor;
import org.apache.storm.trident.operation.ITridentResource;
import org.apache.storm.trident.operation.TridentCollector;
import org.apache.storm.trident.planner.TupleReceiver;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.windowing.EvictionContext;
import org.apache.storm.windowing.EvictionPolicy;
import org.apache.storm.windowing.TimestampExtractor;
import org.apache.storm.windowing.TriggerPolicy;
import org.apache.storm.windowing.Window;
import org.jspecify.annotations.Nullable;

/** Bodies for the methods that Storm's interfaces have gained. */
public final class NewMethods {
  private NewMethods() {}

  @Bridges(in = ISpoutOutputCollector.class, until = "0.x")
  public static long getPendingCount(ISpoutOutputCollector self) {
    return 0;
  }

  @Bridges(in = ISpoutOutputCollector.class, until = "1.x")
  public static void flush(ISpoutOutputCollector self) {}

  @Bridges(in = IOutputCollector.class, until = "1.x")
  public static void flush(IOutputCollector self) {}

  @Bridges(in = IOutputCollector.class, until = "0.x")
  public static void resetTimeout(IOutputCollector self, Tuple input) {}

  @Bridges(in = IBasicOutputCollector.class, until = "0.x")
  public static void resetTimeout(IBasicOutputCollector self, Tuple input) {}

  @Bridges(in = BatchOutputCollector.class, until = "1.x")
  public static void flush(BatchOutputCollector self) {}

  @Bridges(in = TridentCollector.class, until = "1.x")
  public static void flush(TridentCollector self) {}

  @Bridges(in = TupleReceiver.class, until = "1.x")
  public static void flush(TupleReceiver self) {}

  @Bridges(in = ITridentResource.class, until = "1.x")
  public static Set<SharedMemory> getSharedMemory(ITridentResource self) {
    return Set.of();
  }

  @Bridges(in = Tuple.class, until = "0.x")
  public static GlobalStreamId getSourceGlobalStreamId(Tuple self) {
    return OldUtils.getSourceGlobalStreamid(self);
  }

  @Bridges(in = Tuple.class, until = "1.x")
  public static @Nullable GeneralTopologyContext getContext(Tuple self) {
    return null;
  }

  @Bridges(in = IWindowedBolt.class, until = "1.0")
  public static @Nullable TimestampExtractor getTimestampExtractor(IWindowedBolt self) {
    Map<String, Object> conf = self.getComponentConfiguration();
    Object field = conf == null ? null : conf.get("topology.bolts.tuple.timestamp.field.name");
    return field == null ? null : TupleFieldTimestampExtractor.of(field.toString());
  }

  @Bridges(in = KeyValueState.class, until = "1.0")
  @SuppressWarnings("DoNotCallSuggester") // Only rewritten code calls it.
  public static Object delete(KeyValueState<?, ?> self, Object key) {
    throw new UnsupportedOperationException(
        self.getClass() + " is from before states could delete");
  }

  @Bridges(in = EvictionPolicy.class, until = "1.x")
  public static @Nullable EvictionContext getContext(EvictionPolicy<?, ?> self) {
    return null;
  }

  @Bridges(in = EvictionPolicy.class, until = "1.x")
  public static void reset(EvictionPolicy<?, ?> self) {}

  @Bridges(in = EvictionPolicy.class, until = "1.x")
  public static @Nullable Object getState(EvictionPolicy<?, ?> self) {
    return null;
  }

  @Bridges(in = EvictionPolicy.class, until = "1.x")
  public static void restoreState(EvictionPolicy<?, ?> self, Object state) {}

  @Bridges(in = TriggerPolicy.class, until = "1.x")
  public static @Nullable Object getState(TriggerPolicy<?, ?> self) {
    return null;
  }

  @Bridges(in = TriggerPolicy.class, until = "1.x")
  public static void restoreState(TriggerPolicy<?, ?> self, Object state) {}

  @Bridges(in = Window.class, until = "1.x")
  public static @Nullable Long getStartTimestamp(Window<?> self) {
    return null;
  }

  @Bridges(in = Window.class, until = "1.x")
  public static @Nullable Long getEndTimestamp(Window<?> self) {
    return null;
  }
}
