package dev.gale.serialized;

import java.io.Serializable;
import java.util.Arrays;
import org.apache.storm.shade.org.jgrapht.graph.DefaultDirectedGraph;
import org.apache.storm.trident.util.ErrorEdgeFactory;

/**
 * What {@link NewerGraphs} puts in a graph's place. A worker that reads it gets a graph of Gale's
 * JGraphT. It is in stored topologies, so its name and fields must stay.
 */
final class ListedGraph implements Serializable {
  private static final long serialVersionUID = 1;

  private final Object[] vertices;

  /** Each is followed by its source and its target. */
  private final Object[] edges;

  ListedGraph(Object[] vertices, Object[] edges) {
    this.vertices = vertices;
    this.edges = edges;
  }

  @SuppressWarnings("unchecked") // Storm's factory is raw. No task adds an edge.
  private Object readResolve() {
    var graph = new DefaultDirectedGraph<Object, Object>(new ErrorEdgeFactory());
    Arrays.stream(vertices).forEach(graph::addVertex);
    for (int i = 0; i < edges.length; i += 3) {
      graph.addEdge(edges[i + 1], edges[i + 2], edges[i]);
    }
    return graph;
  }
}
