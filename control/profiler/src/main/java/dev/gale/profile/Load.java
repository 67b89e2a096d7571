package dev.gale.profile;

import dev.gale.store.Document;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What one spout or bolt had to do while it was sampled.
 *
 * @param sources the components whose tuples it takes
 * @param work how many executors it would keep fully busy
 * @param busiest the load of its busiest thread, from 0 to 1, with all that are chained on that
 * @param rate the tuples a second that a bolt executed, or a spout emitted
 * @param offered those that reached a bolt or its queue
 * @param queuedSeconds how long a bolt would take to empty its queues
 * @param worksElsewhere whether a part of its work is out of sight
 * @param spout null for a bolt
 */
public record Load(
    String id,
    List<String> sources,
    double work,
    double busiest,
    double rate,
    double offered,
    double queuedSeconds,
    boolean isChained,
    boolean worksElsewhere,
    Growth growth,
    @Nullable OfSpout spout) {

  /** An executor that is busy for this share of the time sets the pace. */
  public static final double SATURATED = 0.8;

  /**
   * What stands in the way of a larger component. Each text is empty, or ends a sentence.
   *
   * @param whyNoExecutors why more executors would not help
   * @param whyNoTasks why it can get no more tasks
   * @param risk how more tasks could change its results
   */
  public record Growth(String whyNoExecutors, String whyNoTasks, String risk, int mostTasks) {}

  /**
   * What only a spout has.
   *
   * @param bolts all that its tuples lead to
   * @param hasMore whether it would emit more if it were let, or were faster
   * @param fittingPending the max pending at which its tuples would stop timing out, if they do
   */
  public record OfSpout(
      List<String> bolts,
      double acked,
      boolean hasMore,
      boolean isAtMaxPending,
      int fittingPending) {}

  public boolean isSaturated() {
    return busiest >= SATURATED;
  }

  Map<String, Object> toJson() {
    Map<String, Object> json = new TreeMap<>();
    json.putAll(Map.of("id", id, "sources", sources, "work", work, "busiest", busiest));
    json.putAll(Map.of("rate", rate, "offered", offered, "queuedSeconds", queuedSeconds));
    json.putAll(Map.of("isChained", isChained, "worksElsewhere", worksElsewhere));
    json.putAll(Map.of("whyNoExecutors", growth.whyNoExecutors, "whyNoTasks", growth.whyNoTasks));
    json.putAll(Map.of("risk", growth.risk, "mostTasks", growth.mostTasks));
    if (spout != null) {
      json.putAll(Map.of("bolts", spout.bolts, "acked", spout.acked, "hasMore", spout.hasMore));
      json.put("isAtMaxPending", spout.isAtMaxPending);
      json.put("fittingPending", spout.fittingPending);
    }
    return json;
  }

  static Load of(Document json) {
    return new Load(
        json.text("id"),
        json.texts("sources"),
        json.fraction("work"),
        json.fraction("busiest"),
        json.fraction("rate"),
        json.fraction("offered"),
        json.fraction("queuedSeconds"),
        json.flag("isChained"),
        json.flag("worksElsewhere"),
        new Growth(
            json.text("whyNoExecutors"),
            json.text("whyNoTasks"),
            json.text("risk"),
            (int) json.number("mostTasks")),
        json.has("bolts")
            ? new OfSpout(
                json.texts("bolts"),
                json.fraction("acked"),
                json.flag("hasMore"),
                json.flag("isAtMaxPending"),
                (int) json.number("fittingPending"))
            : null);
  }
}
