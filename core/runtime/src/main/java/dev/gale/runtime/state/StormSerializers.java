package dev.gale.runtime.state;

import static java.util.Objects.requireNonNull;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import dev.gale.bridge.PrivateField;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.StatefulWindowedBoltExecutor;
import org.apache.storm.tuple.TupleImpl;

/** For what Storm's windows put in state. A task is stored as its place in its component. */
final class StormSerializers {
  private static final String TASK_STREAM =
      StatefulWindowedBoltExecutor.class.getName() + "$TaskStream";

  private StormSerializers() {}

  /** Writes an object as the list of its parts. */
  private static final class ByParts<T> extends Serializer<T> {
    private final Function<T, List<?>> split;
    private final Function<List<?>, T> join;

    ByParts(Function<T, List<?>> split, Function<List<?>, T> join) {
      this.split = split;
      this.join = join;
    }

    @Override
    public void write(Kryo kryo, Output out, T object) {
      List<?> parts = split.apply(object);
      out.writeInt(parts.size(), true);
      parts.forEach(part -> kryo.writeClassAndObject(out, part));
    }

    @Override
    public T read(Kryo kryo, Input in, Class<? extends T> type) {
      List<Object> parts = new ArrayList<>();
      for (int left = in.readInt(true); left > 0; left--) {
        parts.add(kryo.readClassAndObject(in));
      }
      return join.apply(parts);
    }
  }

  static void addTo(Kryo kryo, TopologyContext context) {
    // A stored tuple has been acked, so it belongs to no tree.
    kryo.addDefaultSerializer(
        TupleImpl.class,
        new ByParts<TupleImpl>(
            tuple ->
                Stream.concat(
                        sourceParts(context, tuple.getSourceGlobalStreamId(), tuple.getSourceTask())
                            .stream(),
                        tuple.getValues().stream())
                    .toList(),
            parts ->
                new TupleImpl(
                    context,
                    new ArrayList<>(parts.subList(3, parts.size())),
                    (String) parts.get(0),
                    taskIn(context, parts),
                    (String) parts.get(1))));
    // A window's trigger thread may evict while this is written.
    kryo.addDefaultSerializer(
        ConcurrentLinkedQueue.class,
        new ByParts<ConcurrentLinkedQueue<?>>(ArrayList::new, ConcurrentLinkedQueue::new));
    try {
      Class<?> taskStream = Class.forName(TASK_STREAM);
      Constructor<?> constructor =
          taskStream.getDeclaredConstructor(int.class, GlobalStreamId.class);
      constructor.setAccessible(true);
      kryo.addDefaultSerializer(
          taskStream,
          new ByParts<Object>(
              key ->
                  sourceParts(
                      context,
                      (GlobalStreamId) requireNonNull(PrivateField.TASK_STREAM_ID.get(key)),
                      (Integer) requireNonNull(PrivateField.TASK_STREAM_SOURCE.get(key))),
              parts ->
                  create(
                      constructor,
                      taskIn(context, parts),
                      new GlobalStreamId((String) parts.get(0), (String) parts.get(1)))));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Storm's " + TASK_STREAM + " has changed", e);
    }
  }

  private static List<Object> sourceParts(
      TopologyContext context, GlobalStreamId stream, int task) {
    return List.of(
        stream.get_componentId(),
        stream.get_streamId(),
        task - firstTaskOf(context, stream.get_componentId()));
  }

  private static int taskIn(TopologyContext context, List<?> parts) {
    return firstTaskOf(context, (String) parts.get(0)) + (Integer) parts.get(2);
  }

  private static int firstTaskOf(TopologyContext context, String component) {
    List<Integer> tasks = context.getComponentTasks(component);
    return tasks.isEmpty() ? 0 : Collections.min(tasks);
  }

  private static Object create(Constructor<?> constructor, Object... arguments) {
    try {
      return constructor.newInstance(arguments);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(constructor + " has changed", e);
    }
  }
}
