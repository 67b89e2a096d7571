package dev.gale.profile;

import static dev.gale.control.Activity.COMPUTING;
import static dev.gale.control.Activity.IN_ENGINE;
import static dev.gale.control.Activity.LOCKED_OUT;
import static dev.gale.control.Activity.SERIALIZING;
import static dev.gale.control.Activity.WAITING;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.summingDouble;

import dev.gale.control.Activity;
import dev.gale.control.Observation.OfExecutor;
import dev.gale.control.Observation.Site;
import dev.gale.plan.PlannedExecutor;
import dev.gale.plan.Shape;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.apache.storm.Config;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.Grouping;
import org.apache.storm.trident.topology.MasterBatchCoordinator;
import org.apache.storm.trident.topology.TridentBoltExecutor;
import org.apache.storm.utils.ObjectReader;

/**
 * A spout or bolt, with what was seen of its executors.
 *
 * @param inputs those of the user's streams
 * @param hasStoredTasks whether stored state would be lost or misrouted if it had more tasks
 */
record Component(
    String id,
    List<PlannedExecutor> planned,
    List<OfExecutor> executors,
    Map<GlobalStreamId, Grouping> inputs,
    Map<String, Object> conf,
    boolean hasStoredTasks) {

  /** An executor that is busy for this share of the time sets the pace. */
  static final double SATURATED = Load.SATURATED;

  private static final int SHOWN_SITES = 3;
  private static final double LEAST_SHOWN_SHARE = 0.03;

  static double share(OfExecutor executor, Activity... activities) {
    return Arrays.stream(activities).mapToDouble(a -> executor.time().getOrDefault(a, 0.0)).sum();
  }

  static double busy(OfExecutor executor) {
    return share(executor, COMPUTING, WAITING, LOCKED_OUT, SERIALIZING, IN_ENGINE);
  }

  /** As {@link #busy}, but without the time in which other threads had the cores. */
  static double load(OfExecutor executor) {
    return Math.min(1, executor.cores() + share(executor, WAITING, LOCKED_OUT));
  }

  boolean isSpout() {
    return planned.get(0).isSpout();
  }

  int size() {
    return executors.size();
  }

  int tasks() {
    return planned.stream().mapToInt(executor -> executor.tasks().size()).sum();
  }

  double sum(ToDoubleFunction<OfExecutor> figure) {
    return executors.stream().mapToDouble(figure).sum();
  }

  double max(ToDoubleFunction<OfExecutor> figure) {
    return executors.stream().mapToDouble(figure).max().orElse(0);
  }

  double mean(Activity... activities) {
    return sum(executor -> share(executor, activities)) / size();
  }

  boolean isSaturated() {
    return max(Component::busy) >= SATURATED;
  }

  /** The activities' part of the time in which the executors were busy. */
  double partOfWork(Activity... activities) {
    double busy = sum(Component::busy);
    return busy == 0 ? 0 : mean(activities) * size() / busy;
  }

  /** For each task, or 0 for no limit. */
  int maxPending() {
    return Math.max(0, ObjectReader.getInt(conf.get(Config.TOPOLOGY_MAX_SPOUT_PENDING), 0));
  }

  int timeoutSeconds() {
    return ObjectReader.getInt(conf.get(Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS));
  }

  /** Tuples that a bolt has executed, and has yet to ack or fail. */
  double unacked() {
    return sum(e -> e.holdings().stream().mapToDouble(h -> h.executed() - h.settled()).sum());
  }

  /** Why it must keep its number of tasks, if so. */
  Optional<String> whyTasksStay() {
    if (hasStoredTasks) {
      return Optional.of("stored state does not allow");
    }
    // Trident's spouts run as bolts, and its groupings may need as many tasks at both ends.
    if (inputs.keySet().stream()
        .map(GlobalStreamId::get_streamId)
        .anyMatch(Component::isTridents)) {
      return Optional.of("only Trident's parallelismHint can add safely");
    }
    if (isWindowed()) {
      return Optional.of("would change what its windows hold");
    }
    return inputs.values().stream().anyMatch(g -> isGlobal(g) || g.is_set_direct())
        ? Optional.of("its global or direct grouping may not expect")
        : Optional.empty();
  }

  boolean isWindowed() {
    return conf.get(Config.TOPOLOGY_BOLTS_WINDOW_LENGTH_COUNT) != null
        || conf.get(Config.TOPOLOGY_BOLTS_WINDOW_LENGTH_DURATION_MS) != null;
  }

  /** One that acks later does its work on other threads or in a child process, out of sight. */
  boolean worksElsewhere() {
    return executors.stream().anyMatch(executor -> !executor.holdings().isEmpty());
  }

  /** Whether any of its inputs divides tuples among its tasks. */
  boolean isSpread() {
    return inputs.values().stream().anyMatch(g -> !isGlobal(g) && !g.is_set_all());
  }

  private static boolean isTridents(String stream) {
    return stream.equals(MasterBatchCoordinator.BATCH_STREAM_ID)
        || stream.startsWith(TridentBoltExecutor.COORD_STREAM_PREFIX);
  }

  int maxExecutors() {
    return whyTasksStay().isPresent()
        ? tasks()
        : ObjectReader.getInt(conf.get(Config.TOPOLOGY_MAX_TASK_PARALLELISM), Integer.MAX_VALUE);
  }

  /** Whether Storm added it, or Trident. */
  boolean isInternal() {
    return Shape.isInternal(id);
  }

  /** Whether a tuple's values or its sender choose among the tasks. */
  boolean isKeyed() {
    return inputs.values().stream()
        .anyMatch(
            grouping ->
                (grouping.is_set_fields() && !isGlobal(grouping))
                    || grouping.is_set_direct()
                    || grouping.is_set_custom_object()
                    || grouping.is_set_custom_serialized());
  }

  /** Why more executors would not share a bolt's work, if so. */
  Optional<String> whyNotScalable() {
    if (isInternal()) {
      return Optional.of("Storm sets its parallelism");
    }
    if (size() >= maxExecutors()) {
      return Optional.of(
          whyTasksStay()
              .map(why -> "more executors need more tasks, which " + why)
              .orElse(Config.TOPOLOGY_MAX_TASK_PARALLELISM + " allows it no more executors"));
    }
    return isSpread()
        ? Optional.empty()
        : Optional.of("its global or all grouping does not spread tuples over executors");
  }

  private static boolean isGlobal(Grouping grouping) {
    return grouping.is_set_fields() && grouping.get_fields().isEmpty();
  }

  /** A sentence, with a space before it, on where these activities' time goes. It may be empty. */
  String hottestFrames(Activity... activities) {
    double all = mean(activities) * size();
    String frames =
        executors.stream()
            .flatMap(executor -> executor.sites().stream())
            .filter(site -> Arrays.asList(activities).contains(site.activity()))
            .collect(groupingBy(Site::frame, summingDouble(site -> site.share() / all)))
            .entrySet()
            .stream()
            .filter(site -> site.getValue() >= LEAST_SHOWN_SHARE)
            .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
            .limit(SHOWN_SITES)
            .map(site -> Formats.percent(site.getValue()) + " " + site.getKey())
            .collect(joining("; "));
    return frames.isEmpty() ? "" : " Hottest frames: " + frames + ".";
  }
}
