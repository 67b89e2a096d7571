package dev.gale.web.dashboard;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;

import dev.gale.explain.Component;
import dev.gale.plan.Plan;
import dev.gale.web.http.Fields;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.eclipse.elk.alg.layered.LayeredLayoutProvider;
import org.eclipse.elk.alg.layered.options.CycleBreakingStrategy;
import org.eclipse.elk.alg.layered.options.LayeredOptions;
import org.eclipse.elk.alg.layered.options.NodePlacementStrategy;
import org.eclipse.elk.alg.layered.options.WrappingStrategy;
import org.eclipse.elk.core.data.LayoutMetaDataService;
import org.eclipse.elk.core.options.Direction;
import org.eclipse.elk.core.util.BasicProgressMonitor;
import org.eclipse.elk.graph.ElkEdge;
import org.eclipse.elk.graph.ElkEdgeSection;
import org.eclipse.elk.graph.ElkLabel;
import org.eclipse.elk.graph.ElkNode;
import org.eclipse.elk.graph.ElkShape;
import org.eclipse.elk.graph.util.ElkGraphUtil;

/** Places a topology's spouts, bolts and streams from left to right, in several rows if need be. */
final class GraphLayout {
  // The sizes suit the fonts of graph.css.
  private static final int LEAST_NODE_WIDTH = 172;
  private static final int NODE_PADDING = 24;
  private static final int COLUMN_WIDTH = 8;
  private static final int HEIGHT_WITHOUT_NAME = 56;
  private static final int LINE_HEIGHT = 16;
  private static final int LABEL_WIDTH = 80;
  private static final int LABEL_HEIGHT = 32;

  /** A wider graph would not fit a screen at a size that can be read. */
  private static final int WIDEST_UNWRAPPED = 1750;

  /** Width over height. ELK makes the rows somewhat wider than this asks for. */
  private static final double SCREEN_SHAPE = 1.25;

  static {
    LayoutMetaDataService.getInstance(GraphLayout.class.getClassLoader());
  }

  private record Link(String from, String to, String groupings, ElkEdge edge) {}

  private record Drawing(double width, double height, Fields json) {}

  private GraphLayout() {}

  static Fields of(Plan plan) {
    List<Component> components = Component.allOf(plan);
    Drawing straight = draw(components, WrappingStrategy.OFF);
    boolean isLong = straight.width() > Math.max(WIDEST_UNWRAPPED, 4 * straight.height());
    return (isLong ? draw(components, WrappingStrategy.MULTI_EDGE) : straight).json();
  }

  private static Drawing draw(List<Component> components, WrappingStrategy wrapping) {
    ElkNode graph = ElkGraphUtil.createGraph();
    graph.setProperty(LayeredOptions.WRAPPING_STRATEGY, wrapping);
    graph.setProperty(LayeredOptions.ASPECT_RATIO, SCREEN_SHAPE);
    graph.setProperty(LayeredOptions.DIRECTION, Direction.RIGHT);
    graph.setProperty(LayeredOptions.CYCLE_BREAKING_STRATEGY, CycleBreakingStrategy.DEPTH_FIRST);
    graph.setProperty(
        LayeredOptions.NODE_PLACEMENT_STRATEGY, NodePlacementStrategy.NETWORK_SIMPLEX);
    graph.setProperty(LayeredOptions.SPACING_NODE_NODE_BETWEEN_LAYERS, 10.0);

    Map<String, ElkNode> nodes = new LinkedHashMap<>();
    for (Component component : components) {
      ElkNode node = ElkGraphUtil.createNode(graph);
      WrappedName name = WrappedName.of(component.id());
      node.setDimensions(
          Math.max(LEAST_NODE_WIDTH, NODE_PADDING + COLUMN_WIDTH * name.columns()),
          HEIGHT_WITHOUT_NAME + LINE_HEIGHT * name.lines().size());
      nodes.put(component.id(), node);
    }
    List<Link> links = new ArrayList<>();
    for (Component to : components) {
      to.inputs().stream()
          .filter(input -> nodes.containsKey(input.from()))
          .collect(
              groupingBy(
                  Component.Input::from,
                  LinkedHashMap::new,
                  mapping(Component.Input::label, joining("; "))))
          .forEach(
              (from, groupings) -> {
                ElkEdge edge = ElkGraphUtil.createSimpleEdge(nodes.get(from), nodes.get(to.id()));
                ElkLabel label = ElkGraphUtil.createLabel(groupings, edge);
                label.setDimensions(LABEL_WIDTH, LABEL_HEIGHT);
                label.setProperty(LayeredOptions.EDGE_LABELS_INLINE, true);
                links.add(new Link(from, to.id(), groupings, edge));
              });
    }
    new LayeredLayoutProvider().layout(graph, new BasicProgressMonitor());

    List<Fields> placed = new ArrayList<>();
    for (Component component : components) {
      placed.add(
          box(Objects.requireNonNull(nodes.get(component.id())))
              .with("id", component.id())
              .with("lines", WrappedName.of(component.id()).lines())
              .with("class", component.mainClass()));
    }
    return new Drawing(
        graph.getWidth(),
        graph.getHeight(),
        box(graph)
            .with("nodes", placed)
            .with("edges", links.stream().map(GraphLayout::line).toList()));
  }

  private static Fields line(Link link) {
    ElkEdgeSection route = link.edge.getSections().get(0);
    List<List<Double>> points = new ArrayList<>();
    points.add(List.of(route.getStartX(), route.getStartY()));
    route.getBendPoints().forEach(bend -> points.add(List.of(bend.getX(), bend.getY())));
    points.add(List.of(route.getEndX(), route.getEndY()));
    return new Fields()
        .with("from", link.from)
        .with("to", link.to)
        .with("groupings", link.groupings)
        .with("points", points)
        .with("label", box(link.edge.getLabels().get(0)));
  }

  private static Fields box(ElkShape shape) {
    return new Fields()
        .with("x", shape.getX())
        .with("y", shape.getY())
        .with("width", shape.getWidth())
        .with("height", shape.getHeight());
  }
}
