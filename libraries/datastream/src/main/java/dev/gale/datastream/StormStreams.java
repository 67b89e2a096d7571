package dev.gale.datastream;

import dev.gale.datastream.output.Export;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.types.Row;
import org.apache.storm.generated.GlobalStreamId;

/** The Storm streams that were declared as outputs. Their rows carry no timestamps. */
public final class StormStreams {
  private final SingleOutputStreamOperator<?> operator;
  private final List<Export> exports;

  StormStreams(SingleOutputStreamOperator<?> operator, List<Export> exports) {
    this.operator = operator;
    this.exports = List.copyOf(exports);
  }

  /** The one output with this stream id. */
  public DataStream<Row> get(String stream) {
    return only(stream, exports.stream().filter(export -> export.stream().equals(stream)));
  }

  public DataStream<Row> get(String component, String stream) {
    GlobalStreamId id = new GlobalStreamId(component, stream);
    return only(
        component + "/" + stream, exports.stream().filter(export -> export.id().equals(id)));
  }

  private DataStream<Row> only(String wanted, Stream<Export> matching) {
    List<Export> found = matching.toList();
    if (found.size() != 1) {
      throw new IllegalArgumentException(
          found.isEmpty()
              ? "'%s' is not among the outputs %s. Declare it with output()."
                  .formatted(wanted, exports)
              : "'%s' could be any of %s. Name the component too.".formatted(wanted, found));
    }
    return operator.getSideOutput(found.get(0).tag());
  }
}
