package dev.gale.runtime.executor;

import dev.gale.bridge.StormVersion;
import dev.gale.config.OldSettings;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.tuple.DetachedTuple;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.TupleImpl;
import org.apache.storm.tuple.Values;

/** Has a window of a Storm 3 topology emit its late tuples in the form that can leave a worker. */
final class LateTuples extends OutputCollector {
  private final String lateStream;

  private LateTuples(OutputCollector collector, String lateStream) {
    super(collector);
    this.lateStream = lateStream;
  }

  /** {@code conf} is the bolt's. Any other bolt keeps its collector. */
  static OutputCollector detachingIfDue(OutputCollector collector, Map<String, Object> conf) {
    return conf.get(Config.TOPOLOGY_BOLTS_LATE_TUPLE_STREAM) instanceof String stream
            && OldSettings.versionIn(conf).filter(StormVersion::detachesLateTuples).isPresent()
        ? new LateTuples(collector, stream)
        : collector;
  }

  @Override
  public List<Integer> emit(String stream, Collection<Tuple> anchors, List<Object> values) {
    return lateStream.equals(stream)
            && values.size() == 1
            && values.get(0) instanceof TupleImpl late
        ? super.emit(stream, anchors, new Values(new DetachedTuple(late)))
        : super.emit(stream, anchors, values);
  }
}
