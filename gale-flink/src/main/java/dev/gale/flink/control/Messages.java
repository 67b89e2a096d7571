package dev.gale.flink.control;

import dev.gale.bridge.ComponentError;
import java.util.List;
import org.apache.flink.runtime.operators.coordination.CoordinationRequest;
import org.apache.flink.runtime.operators.coordination.CoordinationResponse;
import org.apache.flink.runtime.operators.coordination.OperatorEvent;
import org.jspecify.annotations.Nullable;

/** What clients, a topology's coordinator and its workers say to each other. */
@SuppressWarnings("ArrayRecordComponent") // Opaque payloads, never compared or changed.
public final class Messages {

  /** From a worker: all tasks of its slot are open, so it can take frames. */
  public record Ready() implements OperatorEvent {}

  /** From a worker. */
  public record Report(byte[] report) implements OperatorEvent {}

  /** From a worker. */
  public record Failure(ComponentError error) implements OperatorEvent {}

  /** From a client to the coordinator, and from there to every worker. */
  public record SetControl(byte[] control) implements OperatorEvent, CoordinationRequest {}

  /** From a client. */
  public record GetStatus() implements CoordinationRequest {}

  /** From a client that did not deploy the topology. The answer is its {@link Launch}. */
  public record GetLaunch() implements CoordinationRequest {}

  /**
   * The answer to the other requests.
   *
   * @param hasStarted whether this JobManager has seen all workers start
   * @param hasFailed whether it has seen an attempt fail
   * @param failure the first cause that it was told of
   */
  public record Status(
      boolean hasStarted,
      boolean hasFailed,
      @Nullable String failure,
      byte[] control,
      List<byte[]> reports,
      List<ComponentError> errors)
      implements CoordinationResponse {}

  private Messages() {}
}
