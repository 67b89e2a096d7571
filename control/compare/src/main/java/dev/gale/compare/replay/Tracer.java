package dev.gale.compare.replay;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.Constants;
import org.apache.storm.hooks.BaseTaskHook;
import org.apache.storm.hooks.info.BoltAckInfo;
import org.apache.storm.hooks.info.BoltExecuteInfo;
import org.apache.storm.hooks.info.BoltFailInfo;
import org.apache.storm.hooks.info.EmitInfo;
import org.apache.storm.hooks.info.SpoutAckInfo;
import org.apache.storm.hooks.info.SpoutFailInfo;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Tuple;

/** The hook that notes what each task emits, executes, acks and fails. */
public final class Tracer extends BaseTaskHook {
  private final Progress progress = Progress.OF_PROCESS;
  private String component = "";
  private int task;
  private Map<Integer, Integer> indexByTask = Map.of();

  @Override
  public void prepare(Map<String, Object> conf, TopologyContext context) {
    component = context.getThisComponentId();
    task = context.getThisTaskId();
    indexByTask = new HashMap<>();
    for (String id : context.getComponentIds()) {
      List<Integer> tasks = context.getComponentTasks(id).stream().sorted().toList();
      tasks.forEach(each -> indexByTask.put(each, tasks.indexOf(each)));
    }
    progress.opened(context);
  }

  @Override
  public void emit(EmitInfo info) {
    if (isOfUser(info.stream)) {
      // Storm names a null for a direct emit to a task that does not subscribe.
      for (Integer receiver : info.outTasks) {
        progress.underWay.add(receiver == null ? 0 : 1);
      }
      note(Event.Kind.EMIT, component, info.stream, task, info.values);
    }
  }

  @Override
  public void boltExecute(BoltExecuteInfo info) {
    Tuple tuple = info.tuple;
    String stream = tuple.getSourceStreamId();
    if (isOfUser(stream)) {
      note(Event.Kind.EXECUTE, tuple, progress.isUnderLoad ? List.of() : unchanging(tuple));
      progress.underWay.decrement();
    } else if (stream.equals(Constants.SYSTEM_TICK_STREAM_ID)) {
      note(Event.Kind.TICK, tuple, List.of());
    }
  }

  @Override
  public void boltAck(BoltAckInfo info) {
    noteVerdict("ack", info.tuple);
  }

  @Override
  public void boltFail(BoltFailInfo info) {
    noteVerdict("fail", info.tuple);
  }

  @Override
  public void spoutAck(SpoutAckInfo info) {
    noteOutcome("ack", info.messageId);
  }

  @Override
  public void spoutFail(SpoutFailInfo info) {
    noteOutcome("fail", info.messageId);
  }

  /** By now the bolt, or one that it has passed them to, may be changing the other values. */
  private static List<Object> unchanging(Tuple tuple) {
    return tuple.getValues().stream()
        .map(value -> value instanceof Comparable<?> || value instanceof byte[] ? value : "...")
        .toList();
  }

  private void noteVerdict(String verdict, Tuple tuple) {
    if (isOfUser(tuple.getSourceStreamId())) {
      note(Event.Kind.VERDICT, tuple, List.of(verdict, tuple.getSourceComponent()));
    }
  }

  private void noteOutcome(String verdict, Object messageId) {
    // Storm's own spout of checkpoints is never quiet.
    if (!progress.isUnderLoad && !component.equals("$checkpointspout")) {
      progress.noteSpoutsBusy();
      note(Event.Kind.VERDICT, component, "", task, List.of(verdict, messageId));
    }
  }

  private void note(Event.Kind kind, Tuple tuple, List<?> values) {
    note(
        kind, tuple.getSourceComponent(), tuple.getSourceStreamId(), tuple.getSourceTask(), values);
  }

  private void note(Event.Kind kind, String from, String stream, int sourceTask, List<?> values) {
    if (!progress.isUnderLoad) {
      List<String> texts = values.stream().map(ValueText::of).toList();
      progress.events.add(
          new Event(
              kind,
              component,
              task,
              new Event.Source(from, stream),
              indexByTask.getOrDefault(sourceTask, 0),
              texts));
    }
  }

  private static boolean isOfUser(String stream) {
    return !stream.startsWith("__") && !stream.equals("$checkpoint");
  }
}
