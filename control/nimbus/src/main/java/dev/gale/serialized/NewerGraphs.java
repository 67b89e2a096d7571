package dev.gale.serialized;

import dev.gale.bridge.RefusedException;
import dev.gale.serialized.Value.Instance;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.storm.utils.Utils;

/**
 * From Storm 2.8.7 on, the bolts of Trident and Streams hold graphs of JGraphT 1.5. They have
 * nothing in common with those of Gale's 0.9 but their vertices and edges.
 */
final class NewerGraphs {
  private static final String GRAPH =
      "org.apache.storm.shade.org.jgrapht.graph.DefaultDirectedGraph";
  private static final String EDGES = "intrusiveEdgesSpecifics";

  /** Graphs that shared their maps could make a small stream take any amount of memory. */
  private final Set<Value> mapsRead = new HashSet<>();

  private NewerGraphs() {}

  /** Turns each into a {@link ListedGraph}, which keeps the order of its vertices and edges. */
  static void replaceIn(StreamReader.Parsed stream) {
    NewerGraphs graphs = new NewerGraphs();
    for (Instance instance : stream.all(Instance.class)) {
      if (instance.type.name.equals(GRAPH) && findField(instance, EDGES).isPresent()) {
        graphs.replace(instance);
      }
    }
  }

  private void replace(Instance graph) {
    List<Value> vertices = new ArrayList<>();
    forEachEntry(
        field(field(graph, "specifics"), "vertexMap"), (vertex, itsEdges) -> vertices.add(vertex));
    List<Value> edges = new ArrayList<>();
    forEachEntry(
        field(field(graph, EDGES), "edgeMap"),
        (edge, ends) -> edges.addAll(List.of(edge, field(ends, "source"), field(ends, "target"))));

    var empty =
        (Instance)
            StreamReader.parse(Utils.javaSerialize(new ListedGraph(new Object[0], new Object[0])))
                .root();
    Value.ClassDescriptor arrays = ((Value.Array) field(empty, "edges")).type;
    Value.ClassData data = new Value.ClassData(empty.type);
    data.fields = Map.of("vertices", arrayOf(arrays, vertices), "edges", arrayOf(arrays, edges));
    graph.type = empty.type;
    graph.data.clear();
    graph.data.add(data);
  }

  /** A HashMap writes its size, and then each key and its value. */
  private void forEachEntry(Value value, BiConsumer<Value, Value> action) {
    if (!(value instanceof Instance map) || map.data.isEmpty() || !mapsRead.add(map)) {
      throw unknown();
    }
    Value.ClassData written = map.data.get(0);
    List<Value> parts = written.annotation;
    if (!written.type.name.equals(HashMap.class.getName()) || parts.size() % 2 != 1) {
      throw unknown();
    }
    for (int i = 1; i < parts.size(); i += 2) {
      action.accept(parts.get(i), parts.get(i + 1));
    }
  }

  private static Value arrayOf(Value.ClassDescriptor type, List<Value> elements) {
    Value.Array array = new Value.Array(type, elements.size());
    array.elements.addAll(elements);
    return array;
  }

  private static Value field(Value owner, String name) {
    return findField(owner, name).orElseThrow(NewerGraphs::unknown);
  }

  private static Optional<Value> findField(Value owner, String name) {
    return owner instanceof Instance instance
        ? instance.data.stream()
            .flatMap(data -> Stream.ofNullable(data.fields))
            .flatMap(fields -> Stream.ofNullable(fields.get(name)))
            .findFirst()
        : Optional.empty();
  }

  private static RefusedException unknown() {
    return OldObjects.refusal("It holds a graph of a version of JGraphT that Gale cannot read");
  }
}
