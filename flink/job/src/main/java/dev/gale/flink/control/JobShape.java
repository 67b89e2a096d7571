package dev.gale.flink.control;

import dev.gale.bridge.Deployment;
import java.util.List;

/**
 * Whether a topology's components are vertices of its job. Those show in Flink's dashboard, but
 * each takes threads in every worker's slot, and each edge takes buffers for every pair of workers.
 * So a large topology has none, and its tuples travel with the acks.
 */
public record JobShape(Deployment deployment) {
  private static final int MAX_COMPONENTS = 50;
  private static final int MAX_CHANNELS_OF_A_WORKER = 256;

  /** To send and to receive: the three that Flink insists on, and one to spare. */
  private static final int BUFFERS_OF_A_CHANNEL = 4;

  private static final int FURTHER_BUFFERS_OF_AN_EDGE = 4;

  /** To the feedback vertex, and to that of managed state. */
  private static final int EDGES_OF_GALE = 2;

  public boolean hasComponentVertices() {
    return deployment.vertices().size() <= MAX_COMPONENTS
        && edgesInto(deployment.vertices()) * deployment.workers() <= MAX_CHANNELS_OF_A_WORKER;
  }

  public List<Deployment.Vertex> componentVertices() {
    return hasComponentVertices() ? deployment.vertices() : List.of();
  }

  /** How many of Flink's network buffers are enough for one worker's slot. */
  public long networkBuffers() {
    return (edgesInto(componentVertices()) + EDGES_OF_GALE)
        * ((long) BUFFERS_OF_A_CHANNEL * deployment.workers() + FURTHER_BUFFERS_OF_AN_EDGE);
  }

  /** A spout has one too, for barriers. */
  private static long edgesInto(List<Deployment.Vertex> vertices) {
    return vertices.stream().mapToLong(vertex -> Math.max(1, vertex.inputs().size())).sum();
  }
}
