package dev.gale.legacy;

import java.util.List;
import java.util.Map;
import org.apache.storm.drpc.DRPCInvocationsClient;
import org.apache.storm.task.GeneralTopologyContext;
import org.apache.storm.testing.FixedTupleSpout;
import org.apache.storm.thrift.transport.TTransportException;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.MessageId;
import org.apache.storm.tuple.TupleImpl;
import org.apache.storm.utils.DRPCClient;
import org.apache.storm.utils.NimbusClient;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Storm's classes with every constructor that they had at the time of the lost ones. */
public final class OldConstructors {
  private OldConstructors() {}

  @Constructs(until = "0.9")
  public static class Drpc extends DRPCClient {
    public Drpc(String host, int port) throws TTransportException {
      this(host, port, null);
    }

    public Drpc(String host, int port, @Nullable Integer timeoutMillis) throws TTransportException {
      super(Utils.readStormConfig(), host, port, timeoutMillis);
    }
  }

  @Constructs(until = "0.9")
  public static class DrpcInvocations extends DRPCInvocationsClient {
    public DrpcInvocations(String host, int port) throws TTransportException {
      super(Utils.readStormConfig(), host, port);
    }
  }

  @Constructs(until = "2.5")
  @SuppressWarnings("deprecation") // Its successor is a builder, which cannot be extended.
  public static class Nimbus extends NimbusClient {
    public Nimbus(Map<String, Object> conf, String host) throws TTransportException {
      super(conf, host);
    }

    public Nimbus(Map<String, Object> conf, String host, int port) throws TTransportException {
      this(conf, host, port, null);
    }

    public Nimbus(Map<String, Object> conf, String host, int port, @Nullable Integer timeout)
        throws TTransportException {
      super(conf, host, port, timeout);
    }

    public Nimbus(Map<String, Object> conf, String host, Integer port, Integer timeout, String user)
        throws TTransportException {
      super(conf, host, port, timeout, user);
    }
  }

  @Constructs(until = "1.x")
  public static class Tuple extends TupleImpl {
    public Tuple(GeneralTopologyContext context, List<Object> values, int task, String stream) {
      this(context, values, task, stream, MessageId.makeUnanchored());
    }

    public Tuple(
        GeneralTopologyContext context,
        List<Object> values,
        int task,
        String stream,
        MessageId id) {
      super(context, values, context.getComponentId(task), task, stream, id);
    }
  }

  @Constructs(until = "1.x")
  public static class FixedTuples extends FixedTupleSpout {
    public FixedTuples(List<?> tuples) {
      super(tuples);
    }

    public FixedTuples(List<?> tuples, @Nullable String field) {
      super(tuples, field == null ? null : new Fields(field));
    }
  }
}
