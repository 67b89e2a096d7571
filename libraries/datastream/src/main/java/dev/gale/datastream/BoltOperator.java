package dev.gale.datastream;

import dev.gale.datastream.bolt.BoltStreamOperator;
import dev.gale.datastream.bolt.SingleBoltTopology;
import dev.gale.datastream.output.Export;
import dev.gale.datastream.output.OutputOperator;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.java.typeutils.RowTypeInfo;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.state.State;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.topology.IBasicBolt;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.IStatefulBolt;
import org.apache.storm.topology.IStatefulWindowedBolt;
import org.apache.storm.topology.IWindowedBolt;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.Utils;

/**
 * One Storm bolt as an operator of a Flink job, with one task in each subtask. Records that it has
 * not acked are part of each checkpoint. In {@code of}, the name is its component id, which must be
 * unique in the job; savepoints find its state by it.
 */
public final class BoltOperator {
  /** Turns a record into the values of a tuple. */
  @FunctionalInterface
  public interface ToValues<T> extends Serializable {
    List<Object> apply(T record);
  }

  private final String name;
  private final Function<TopologyBuilder, BoltDeclarer> setBolt;
  private final Map<String, Object> conf = new HashMap<>();
  private final List<Export> exports = new ArrayList<>();
  private GlobalStreamId source = new GlobalStreamId("flink", Utils.DEFAULT_STREAM_ID);
  private int parallelism = ExecutionConfig.PARALLELISM_DEFAULT;

  private BoltOperator(String name, Function<TopologyBuilder, BoltDeclarer> setBolt) {
    this.name = name;
    this.setBolt = setBolt;
  }

  public static BoltOperator of(String name, IRichBolt bolt) {
    return new BoltOperator(name, builder -> builder.setBolt(name, bolt));
  }

  public static BoltOperator of(String name, IBasicBolt bolt) {
    return new BoltOperator(name, builder -> builder.setBolt(name, bolt));
  }

  public static BoltOperator of(String name, IWindowedBolt bolt) {
    return new BoltOperator(name, builder -> builder.setBolt(name, bolt));
  }

  public static <S extends State> BoltOperator of(String name, IStatefulBolt<S> bolt) {
    return new BoltOperator(name, builder -> builder.setBolt(name, bolt));
  }

  public static <S extends State> BoltOperator of(String name, IStatefulWindowedBolt<S> bolt) {
    return new BoltOperator(name, builder -> builder.setBolt(name, bolt));
  }

  /** Adds the settings that its topology would be submitted with. */
  public BoltOperator config(Map<String, ?> settings) {
    conf.putAll(settings);
    return this;
  }

  /** What its tuples name as their source, in place of "flink" and the default stream. */
  public BoltOperator inputFrom(String component, String stream) {
    source = new GlobalStreamId(component, stream);
    return this;
  }

  /** In place of the job's. */
  public BoltOperator parallelism(int subtasks) {
    parallelism = subtasks;
    return this;
  }

  /** Has a stream come out as rows, given a type for each of its declared fields. */
  public BoltOperator output(String stream, TypeInformation<?>... types) {
    TopologyBuilder alone = new TopologyBuilder();
    var unused = setBolt.apply(alone);
    exports.add(Export.of(alone.createTopology(), name, stream, types));
    return this;
  }

  /** Gives the bolt each row as a tuple with the same fields. */
  public StormStreams applyTo(DataStream<Row> input) {
    if (!(input.getType() instanceof RowTypeInfo type)) {
      throw new IllegalArgumentException(
          "The input of '%s' has no field names. Give it a type from Types.ROW_NAMED, or pass the fields to applyTo."
              .formatted(name));
    }
    return applyTo(
        input, new Fields(type.getFieldNames()), new RowValues(List.of(type.getFieldNames())));
  }

  /**
   * Gives the bolt each record as a tuple with these fields. Key the input where Storm had a fields
   * grouping.
   *
   * @throws IllegalArgumentException if the bolt or its config is refused
   */
  public <T> StormStreams applyTo(DataStream<T> input, Fields fields, ToValues<T> toValues) {
    SingleBoltTopology topology =
        SingleBoltTopology.of(name, setBolt, source, fields, conf, exports);
    topology.plan(Math.max(1, parallelism)); // Refuses what it can before the job starts.
    var host = new BoltStreamOperator.Factory<T>(topology, input.getType(), toValues::apply);
    var operator = input.transform(name, OutputOperator.MAIN_TYPE, host).uid(name + "/gale:__bolt");
    if (parallelism != ExecutionConfig.PARALLELISM_DEFAULT) {
      operator.setParallelism(parallelism);
    }
    return new StormStreams(operator, exports);
  }

  private record RowValues(List<String> fields) implements ToValues<Row> {
    @Override
    public List<Object> apply(Row row) {
      if (row.getKind() != RowKind.INSERT) {
        throw new IllegalArgumentException(
            "A row is of kind %s, which a bolt would take for an insert. Pass applyTo a function that says what the bolt should get."
                .formatted(row.getKind()));
      }
      boolean isByName = row.getFieldNames(false) != null;
      Values values = new Values();
      for (int i = 0; i < fields.size(); i++) {
        values.add(isByName ? row.getField(fields.get(i)) : row.getField(i));
      }
      return values;
    }
  }
}
