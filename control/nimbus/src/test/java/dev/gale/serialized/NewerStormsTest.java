package dev.gale.serialized;

import static dev.gale.plan.Fixtures.wordCount;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.storm.generated.Bolt;
import org.apache.storm.generated.ComponentObject;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.grouping.JitterAwareStreamGrouping;
import org.apache.storm.grouping.LoadAwareShuffleGrouping;
import org.apache.storm.shade.org.jgrapht.DirectedGraph;
import org.apache.storm.streams.StreamBuilder;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.trident.TridentTopology;
import org.apache.storm.trident.operation.builtin.Count;
import org.apache.storm.trident.operation.builtin.Debug;
import org.apache.storm.tuple.Fields;
import org.apache.storm.utils.Utils;
import org.jgrapht.graph.DefaultDirectedGraph;
import org.junit.jupiter.api.Test;

/** Today's objects, changed to be as Storm 3 writes them. */
class NewerStormsTest {
  /** Storm's own fields. */
  @SuppressWarnings("UnusedVariable") // They are only serialized.
  private static final class StormsJitterGrouping implements Serializable {
    final LoadAwareShuffleGrouping fallback = new LoadAwareShuffleGrouping();
    List<Integer> targetTasks;
    Object stats;
    Random random;
  }

  @Test
  void graphsOfTridentKeepTheirNodesAndEdgesInOrder() throws Exception {
    TridentTopology trident = new TridentTopology();
    var words = trident.newStream("words", new TestWordSpout());
    trident
        .merge(words.filter(new Debug()), words.filter(new Debug()))
        .aggregate(new Count(), new Fields("n"));

    assertGraphsSurvive(trident.build());
  }

  @Test
  void graphsOfStreamsKeepTheirNodesAndEdgesInOrder() throws Exception {
    StreamBuilder streams = new StreamBuilder();
    var words = streams.newStream(new TestWordSpout()).map(tuple -> tuple.getString(0));
    words.filter(word -> word.isEmpty()).print();
    words.repartition(2).print();

    assertGraphsSurvive(streams.build());
  }

  private static void assertGraphsSurvive(StormTopology topology) throws Exception {
    int edges = 0;
    for (Bolt bolt : topology.get_bolts().values()) {
      byte[] todays = bolt.get_bolt_object().get_serialized_java();
      List<String> expected = new ArrayList<>();
      byte[] newer = withNewerGraphs(todays, expected);

      List<String> found = new ArrayList<>();
      withNewerGraphs(translated(newer), found);
      assertThat(found).isEqualTo(expected);
      edges += expected.size();
    }
    assertThat(edges).isGreaterThan(3);
  }

  /** Notes each edge of Gale's graphs, with the places and classes of its ends. */
  private static byte[] withNewerGraphs(byte[] bolt, List<String> edges) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (var out =
        new ObjectOutputStream(bytes) {
          {
            enableReplaceObject(true);
          }

          @Override
          protected Object replaceObject(Object object) {
            return object instanceof DirectedGraph<?, ?> graph ? newer(graph, edges) : object;
          }
        }) {
      out.writeObject(Utils.javaDeserialize(bolt, Object.class));
    }
    return renamed(bytes.toByteArray(), "org.jgrapht.", "org.apache.storm.shade.org.jgrapht.");
  }

  private static <V, E> Object newer(DirectedGraph<V, E> old, List<String> edges) {
    var graph = new DefaultDirectedGraph<V, E>(null, null, false);
    List<V> vertices = List.copyOf(old.vertexSet());
    vertices.forEach(graph::addVertex);
    Function<V, String> label = vertex -> vertices.indexOf(vertex) + vertex.getClass().getName();
    for (E edge : old.edgeSet()) {
      graph.addEdge(old.getEdgeSource(edge), old.getEdgeTarget(edge), edge);
      edges.add(
          label.apply(old.getEdgeSource(edge))
              + edge.getClass()
              + label.apply(old.getEdgeTarget(edge)));
    }
    return graph;
  }

  @Test
  void theJitterAwareGroupingKeepsItsShuffle() {
    byte[] storms =
        renamed(
            Utils.javaSerialize(new StormsJitterGrouping()),
            StormsJitterGrouping.class.getName(),
            JitterAwareStreamGrouping.class.getName());

    assertThat(Utils.javaDeserialize(translated(storms), JitterAwareStreamGrouping.class))
        .extracting("fallback")
        .isInstanceOf(LoadAwareShuffleGrouping.class);
  }

  private static byte[] renamed(byte[] bytes, String prefix, String other) {
    StreamReader.Parsed stream = StreamReader.parse(bytes);
    stream
        .all(Value.ClassDescriptor.class)
        .forEach(type -> type.name = type.name.replaceFirst("^" + Pattern.quote(prefix), other));
    return StreamWriter.bytesOf(stream.root(), type -> {});
  }

  private static byte[] translated(byte[] bytes) {
    StormTopology topology = wordCount();
    topology.set_storm_version("3.0.0");
    topology.get_bolts().get("count").set_bolt_object(ComponentObject.serialized_java(bytes));
    return OldObjects.translated(topology)
        .get_bolts()
        .get("count")
        .get_bolt_object()
        .get_serialized_java();
  }
}
