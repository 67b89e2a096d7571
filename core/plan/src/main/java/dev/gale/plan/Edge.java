package dev.gale.plan;

/** All the streams that one component takes from another. */
public record Edge(String from, String to, Kind kind) {

  /** How an edge stands to the topology's cycles. */
  public enum Kind {
    /** Part of no cycle. */
    FORWARD,
    /** Part of a cycle, running with the flow. */
    LOOP,
    /** Closes a cycle. Without these edges the graph has none. */
    FEEDBACK
  }
}
