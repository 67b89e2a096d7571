package dev.gale.plan;

import java.util.List;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.StormTopology;

/** Numbers the streams of a topology, the same way in every worker. */
public final class StreamTable {
  private final List<GlobalStreamId> streams;

  public StreamTable(StormTopology systemTopology) {
    streams =
        new TreeMap<>(StormCommon.allComponents(systemTopology))
            .entrySet().stream()
                .flatMap(
                    component ->
                        new TreeSet<>(
                                StormCommon.getComponentCommon(component.getValue())
                                    .get_streams()
                                    .keySet())
                            .stream().map(id -> new GlobalStreamId(component.getKey(), id)))
                .toList();
  }

  public int size() {
    return streams.size();
  }

  public GlobalStreamId get(int index) {
    return streams.get(index);
  }

  public int indexOf(String component, String stream) {
    return streams.indexOf(new GlobalStreamId(component, stream));
  }
}
