package dev.gale.datastream.output;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.java.typeutils.RowTypeInfo;
import org.apache.flink.types.Row;
import org.apache.flink.util.OutputTag;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.StreamInfo;
import org.apache.storm.utils.Utils;

/** A Storm stream that comes out as rows of this type. */
public record Export(String component, String stream, RowTypeInfo type) implements Serializable {
  public static Export of(
      StormTopology topology, String component, String stream, TypeInformation<?>[] types) {
    Map<String, Object> components = new TreeMap<>(StormCommon.allComponents(topology));
    if (!components.containsKey(component)) {
      throw new IllegalArgumentException(
          "The topology has no component '%s'. It has %s."
              .formatted(component, components.keySet()));
    }
    Map<String, StreamInfo> streams =
        new TreeMap<>(Utils.getComponentCommon(topology, component).get_streams());
    StreamInfo declared = streams.get(stream);
    if (declared == null) {
      throw new IllegalArgumentException(
          "'%s' declares no stream '%s'. It declares %s."
              .formatted(component, stream, streams.keySet()));
    }
    if (declared.is_direct()) {
      throw new IllegalArgumentException(
          "%s/%s is a direct stream, whose sender picks a task. Take the output of a bolt that receives it."
              .formatted(component, stream));
    }
    List<String> fields = declared.get_output_fields();
    if (fields.size() != types.length) {
      throw new IllegalArgumentException(
          "%s/%s has the fields %s. Give one type for each, not %d."
              .formatted(component, stream, fields, types.length));
    }
    return new Export(
        component, stream, new RowTypeInfo(types.clone(), fields.toArray(String[]::new)));
  }

  public GlobalStreamId id() {
    return new GlobalStreamId(component, stream);
  }

  public OutputTag<Row> tag() {
    return new OutputTag<>("'%s' of '%s'".formatted(stream, component), type);
  }

  @Override
  public String toString() {
    return component + "/" + stream;
  }
}
