package dev.gale.flink.task;

import dev.gale.bridge.state.Restore;
import dev.gale.flink.control.Launch;
import dev.gale.flink.control.VertexName;
import dev.gale.flink.coordinator.TopologyCoordinator;
import java.util.Set;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.operators.coordination.OperatorCoordinator;
import org.apache.flink.streaming.api.operators.AbstractStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.ChainingStrategy;
import org.apache.flink.streaming.api.operators.CoordinatedOperatorFactory;
import org.apache.flink.streaming.api.operators.OneInputStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.jspecify.annotations.Nullable;

/** Creates the operator of one vertex. */
public class PortFactory extends AbstractStreamOperatorFactory<Tuple2<Integer, byte[]>>
    implements OneInputStreamOperatorFactory<Tuple2<Integer, byte[]>, Tuple2<Integer, byte[]>> {
  private final VertexName port;

  final String launchId;

  public PortFactory(VertexName port, Launch launch) {
    this.port = port;
    launchId = launch.id();
    chainingStrategy =
        port.equals(VertexName.HEAD) ? ChainingStrategy.ALWAYS : ChainingStrategy.NEVER;
  }

  /** Only the head carries the deployment, which can be large. */
  public static PortFactory head(Launch launch, boolean isOwnJob) {
    return new Head(launch, isOwnJob);
  }

  public static PortFactory state(Launch launch, @Nullable Restore restore) {
    return new State(launch, restore == null ? Set.of() : restore.dropped());
  }

  PortOperator create(StreamOperatorParameters<Tuple2<Integer, byte[]>> parameters) {
    return new PortOperator(parameters, port, launchId);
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

  private static final class State extends PortFactory {
    private final Set<String> dropped;

    State(Launch launch, Set<String> dropped) {
      super(VertexName.STATE, launch);
      this.dropped = dropped;
    }

    @Override
    PortOperator create(StreamOperatorParameters<Tuple2<Integer, byte[]>> parameters) {
      return new StateOperator(parameters, launchId, dropped);
    }
  }

  private static final class Head extends PortFactory
      implements CoordinatedOperatorFactory<Tuple2<Integer, byte[]>> {
    private final Launch launch;
    private final boolean isOwnJob;

    Head(Launch launch, boolean isOwnJob) {
      super(VertexName.HEAD, launch);
      this.isOwnJob = isOwnJob;
      this.launch = launch;
    }

    @Override
    PortOperator create(StreamOperatorParameters<Tuple2<Integer, byte[]>> parameters) {
      return new HeadOperator(parameters, launch, isOwnJob);
    }

    @Override
    public OperatorCoordinator.Provider getCoordinatorProvider(String name, OperatorID id) {
      return TopologyCoordinator.provider(id, launch);
    }
  }
}
