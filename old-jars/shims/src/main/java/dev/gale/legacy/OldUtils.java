package dev.gale.legacy;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.storm.Config;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.task.WorkerTopologyContext;
import org.apache.storm.thrift.TBase;
import org.apache.storm.trident.topology.TridentBoltExecutor;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.ReflectionUtils;
import org.apache.storm.utils.TupleUtils;
import org.apache.storm.utils.Utils;

/** Small methods that Storm has moved or renamed. */
public final class OldUtils {
  private OldUtils() {}

  @Replaces(in = Utils.class, until = "1.x")
  public static Integer getInt(Object value) {
    return ObjectReader.getInt(value);
  }

  @Replaces(in = Utils.class, until = "1.x")
  public static Integer getInt(Object value, Integer otherwise) {
    return ObjectReader.getInt(value, otherwise);
  }

  @Replaces(in = Utils.class, until = "1.x")
  public static Double getDouble(Object value) {
    return ObjectReader.getDouble(value);
  }

  @Replaces(in = Utils.class, until = "1.x")
  public static Double getDouble(Object value, Double otherwise) {
    return ObjectReader.getDouble(value, otherwise);
  }

  @Replaces(in = Utils.class, until = "1.x")
  public static boolean getBoolean(Object value, boolean otherwise) {
    return ObjectReader.getBoolean(value, otherwise);
  }

  @Replaces(in = Utils.class, until = "1.x")
  public static String getString(Object value) {
    return ObjectReader.getString(value);
  }

  @Replaces(in = Utils.class, until = "1.x")
  public static String getString(Object value, String otherwise) {
    return ObjectReader.getString(value, otherwise);
  }

  @Replaces(in = Utils.class, until = "1.x")
  public static List<String> getStrings(Object value) {
    return ObjectReader.getStrings(value);
  }

  @Replaces(in = Utils.class, until = "1.x")
  public static Object newInstance(String className) {
    return ReflectionUtils.newInstance(OldNames.ofClass(className));
  }

  @Replaces(in = Utils.class, until = "1.x")
  public static Object newInstance(Class<?> type) {
    return ReflectionUtils.newInstance(type);
  }

  /** Since Storm 0.10 it takes only Thrift's objects. */
  @Replaces(in = Utils.class, until = "0.x", changedMeaning = true)
  public static byte[] serialize(Object value) {
    return value instanceof TBase ? Utils.serialize(value) : Utils.javaSerialize(value);
  }

  @Replaces(in = Utils.class, until = "0.9")
  public static Object deserialize(byte[] bytes) {
    return Utils.javaDeserialize(bytes, Object.class);
  }

  @Replaces(in = TupleUtils.class, until = "1.x")
  public static int listHashCode(List<?> values) {
    return values == null ? 1 : Arrays.deepHashCode(values.toArray());
  }

  @Replaces(in = Tuple.class, until = "1.x")
  public static GlobalStreamId getSourceGlobalStreamid(Tuple tuple) {
    return new GlobalStreamId(tuple.getSourceComponent(), tuple.getSourceStreamId());
  }

  @Replaces(in = Config.class, until = "1.x")
  public static void setTopologyStrategy(Config conf, Class<?> strategy) {
    conf.setTopologyStrategy(strategy.getName());
  }

  @Replaces(in = WorkerTopologyContext.class, until = "2.2")
  public static String getThisWorkerHost(WorkerTopologyContext context) {
    Map<String, String> hosts = Objects.requireNonNull(context.getNodeToHost().get());
    return hosts.getOrDefault(context.getAssignmentId(), context.getAssignmentId());
  }

  @Replaces(in = TridentBoltExecutor.class, until = "2.0")
  public static String COORD_STREAM(String batch) {
    return TridentBoltExecutor.coordStream(batch);
  }
}
