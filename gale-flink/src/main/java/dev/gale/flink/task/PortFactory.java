package dev.gale.flink.task;

import dev.gale.flink.control.Launch;
import dev.gale.flink.control.TopologyCoordinator;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.operators.coordination.OperatorCoordinator;
import org.apache.flink.streaming.api.operators.AbstractStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.ChainingStrategy;
import org.apache.flink.streaming.api.operators.CoordinatedOperatorFactory;
import org.apache.flink.streaming.api.operators.OneInputStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;

/** Creates the operator of one vertex. */
public class PortFactory extends AbstractStreamOperatorFactory<Tuple2<Integer, byte[]>>
    implements OneInputStreamOperatorFactory<Tuple2<Integer, byte[]>, Tuple2<Integer, byte[]>> {
  private final Port port;

  public PortFactory(Port port) {
    this.port = port;
    chainingStrategy = port.equals(Port.HEAD) ? ChainingStrategy.ALWAYS : ChainingStrategy.NEVER;
  }

  /** Only the head carries the deployment, which can be large. */
  public static PortFactory head(Launch launch) {
    return new Head(launch);
  }

  PortOperator create(StreamOperatorParameters<Tuple2<Integer, byte[]>> parameters) {
    return new PortOperator(parameters, port);
  }

  @Override
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // Flink's signature.
  public <T extends StreamOperator<Tuple2<Integer, byte[]>>> T createStreamOperator(
      StreamOperatorParameters<Tuple2<Integer, byte[]>> parameters) {
    return (T) create(parameters);
  }

  @Override
  public Class<PortOperator> getStreamOperatorClass(ClassLoader loader) {
    return PortOperator.class;
  }

  private static final class Head extends PortFactory
      implements CoordinatedOperatorFactory<Tuple2<Integer, byte[]>> {
    private final Launch launch;

    Head(Launch launch) {
      super(Port.HEAD);
      this.launch = launch;
    }

    @Override
    PortOperator create(StreamOperatorParameters<Tuple2<Integer, byte[]>> parameters) {
      return new HeadOperator(parameters, launch);
    }

    @Override
    public OperatorCoordinator.Provider getCoordinatorProvider(String name, OperatorID id) {
      return TopologyCoordinator.provider(id, launch);
    }
  }
}
