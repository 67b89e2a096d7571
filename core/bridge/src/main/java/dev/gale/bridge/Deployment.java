package dev.gale.bridge;

import dev.gale.bridge.state.Checkpointing;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that Flink needs to run a topology.
 *
 * @param id Storm's topology id
 * @param vertices the components, each after all its inputs
 * @param submission the topology and its config, which only the Storm side reads
 * @param control the first control state, which only the Storm side reads
 */
@SuppressWarnings("ArrayRecordComponent") // Opaque payloads, never compared or changed.
public record Deployment(
    String id,
    String name,
    int workers,
    List<Vertex> vertices,
    ClassPath classPath,
    WorkerSetup setup,
    byte[] submission,
    byte[] control,
    @Nullable Checkpointing checkpointing)
    implements Serializable {
  /** For a topology that needs no checkpoints. */
  public Deployment(
      String id,
      String name,
      int workers,
      List<Vertex> vertices,
      ClassPath classPath,
      WorkerSetup setup,
      byte[] submission,
      byte[] control) {
    this(id, name, workers, vertices, classPath, setup, submission, control, null);
  }

  public Deployment withClassPath(ClassPath jars) {
    return new Deployment(
        id, name, workers, vertices, jars, setup, submission, control, checkpointing);
  }

  /**
   * One component.
   *
   * @param inputs the components that feed it, less those that feed it back in a loop
   */
  public record Vertex(String component, List<String> inputs) implements Serializable {}
}
