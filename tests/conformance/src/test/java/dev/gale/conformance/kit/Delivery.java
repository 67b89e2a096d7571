package dev.gale.conformance.kit;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.storm.tuple.Tuple;

/** A tuple as a bolt received it. The first four parts describe the receiving task. */
public record Delivery(
    String component,
    int task,
    int index,
    int worker,
    String source,
    int sourceTask,
    String stream,
    List<String> fields,
    List<Object> values)
    implements Serializable {

  public static Delivery of(Task<?> task, Tuple input) {
    return new Delivery(
        task.context().getThisComponentId(),
        task.id(),
        task.index(),
        task.context().getThisWorkerPort(),
        input.getSourceComponent(),
        input.getSourceTask(),
        input.getSourceStreamId(),
        input.getFields().toList(),
        new ArrayList<>(input.getValues()));
  }

  /** The first value, which most tests make the tuple's number. */
  public int number() {
    return (Integer) values.get(0);
  }
}
