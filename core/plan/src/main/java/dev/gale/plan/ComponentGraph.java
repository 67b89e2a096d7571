package dev.gale.plan;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/** Orders components along the flow and finds the edges that form cycles. */
final class ComponentGraph {
  private final Map<String, SortedSet<String>> targets = new HashMap<>();
  private final Deque<String> flowOrder = new ArrayDeque<>();

  /** The search starts from the first components, so spouts should come first. */
  ComponentGraph(List<String> components, Map<String, Set<String>> sources) {
    sources.forEach(
        (to, froms) ->
            froms.forEach(from -> targets.computeIfAbsent(from, c -> new TreeSet<>()).add(to)));
    Set<String> seen = new HashSet<>();
    components.forEach(component -> visit(component, seen, flowOrder));
  }

  /** Each component comes before its targets, but for feedback edges. */
  List<String> flowOrder() {
    return List.copyOf(flowOrder);
  }

  List<Edge> edges() {
    List<String> order = flowOrder();
    List<Edge> edges = new ArrayList<>();
    for (String to : order) {
      Set<String> downstream = new HashSet<>();
      visit(to, downstream, new ArrayDeque<>());
      for (String from : order) {
        if (!targetsOf(from).contains(to)) {
          continue;
        }
        Edge.Kind kind = Edge.Kind.FORWARD;
        if (downstream.contains(from)) {
          kind = order.indexOf(from) < order.indexOf(to) ? Edge.Kind.LOOP : Edge.Kind.FEEDBACK;
        }
        edges.add(new Edge(from, to, kind));
      }
    }
    return List.copyOf(edges);
  }

  private void visit(String component, Set<String> seen, Deque<String> finishedLastFirst) {
    if (seen.add(component)) {
      targetsOf(component).forEach(target -> visit(target, seen, finishedLastFirst));
      finishedLastFirst.addFirst(component);
    }
  }

  private Set<String> targetsOf(String component) {
    return targets.getOrDefault(component, new TreeSet<>());
  }
}
