package dev.gale.profile;

import dev.gale.control.Activity;
import dev.gale.control.Observation;
import dev.gale.control.Observation.OfExecutor;
import dev.gale.plan.Chains;
import dev.gale.plan.FixedTasks;
import dev.gale.plan.Plan;
import dev.gale.plan.Shape;
import dev.gale.store.Document;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.storm.Config;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.spout.CheckpointSpout;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;

/**
 * What a topology of some shape had to do: all that {@code gale tune} needs of the samples.
 *
 * @param components each before its targets, but for loops
 * @param cpuHeadroom how many times its present CPU its machines have
 */
public record Loads(Shape shape, int workers, double cpuHeadroom, List<Load> components) {
  private static final double MOSTLY_LOCKED_OUT = 0.3;

  /** Takes one observation from each of the plan's workers. */
  public static Loads of(Plan plan, List<Observation> workers) {
    ObservedTopology topology = ObservedTopology.of(plan, workers);
    topology.components().forEach(Diagnosis::requireOpen);
    FixedTasks fixed = new FixedTasks(plan);
    return new Loads(
        Shape.of(plan),
        plan.workers(),
        Math.min(ObservedTopology.MAX_SPEEDUP, topology.cpuHeadroom()),
        topology.components().stream()
            .filter(component -> !Utils.isSystemId(component.id()))
            .map(component -> loadOf(component, topology, fixed))
            .toList());
  }

  private static Load loadOf(Component component, ObservedTopology topology, FixedTasks fixed) {
    List<Component> chain = topology.chainOf(component);
    boolean isSpout = component.isSpout();
    double rate = component.sum(e -> isSpout ? e.perSecond().emitted() : e.perSecond().executed());
    return new Load(
        component.id(),
        component.inputs().keySet().stream()
            .map(GlobalStreamId::get_componentId)
            .distinct()
            .toList(),
        component.sum(executor -> workOf(component, executor)),
        Math.min(1, chain.stream().mapToDouble(c -> c.max(e -> workOf(c, e))).sum()),
        rate,
        component.sum(executor -> executor.perSecond().received()),
        rate == 0 ? 0 : component.sum(OfExecutor::queued) / rate,
        chain.size() > 1,
        component.worksElsewhere(),
        new Load.Growth(
            whyNoExecutors(component, rate),
            fixed.reasonFor(component.id()).orElse(""),
            riskOf(component),
            ObjectReader.getInt(
                component.conf().get(Config.TOPOLOGY_MAX_TASK_PARALLELISM), Integer.MAX_VALUE)),
        isSpout ? ofSpout(component, topology) : null);
  }

  /** A spout that runs dry waits for its source, which is no work. */
  private static double workOf(Component component, OfExecutor executor) {
    return component.isSpout() && executor.perSecond().emptyCalls() > 0
        ? Math.min(executor.cores(), Component.busy(executor))
        : Component.load(executor);
  }

  private static Load.OfSpout ofSpout(Component spout, ObservedTopology topology) {
    boolean isSlow =
        spout.max(Component::load) >= Load.SATURATED
            && spout.sum(executor -> executor.perSecond().emptyCalls()) == 0;
    return new Load.OfSpout(
        topology.boltsBehind(spout).stream()
            .map(Component::id)
            .filter(id -> !Utils.isSystemId(id))
            .toList(),
        spout.sum(executor -> executor.perSecond().acked()),
        ObservedTopology.isHeldBack(spout) || isSlow,
        spout.mean(Activity.AT_MAX_PENDING) >= ObservedTopology.HELD_BACK,
        Timeouts.pendingThatFits(spout, topology));
  }

  private static String whyNoExecutors(Component component, double rate) {
    if (component.isInternal()) {
      return "Storm sets its parallelism";
    }
    if (rate == 0) {
      return component.isSpout() ? "it emitted nothing" : "it finished no tuple";
    }
    if (!component.isSpout() && !component.isSpread()) {
      return "its global or all grouping does not spread tuples over executors";
    }
    if (KeySkew.isIn(component)) {
      return "a few keys have most of its tuples";
    }
    if (component.partOfWork(Activity.LOCKED_OUT) >= MOSTLY_LOCKED_OUT) {
      return "its executors wait for a lock";
    }
    return component.sum(Component::load) < rate * ComputingBolt.LEAST_CPU_SECONDS_A_TUPLE
        ? "it is about as fast as tuples can be handed over"
        : "";
  }

  /** Only a bolt whose several tasks already take whatever comes is known not to care. */
  private static String riskOf(Component component) {
    if (component.isSpout()) {
      return "a spout that does not split its source would emit everything again";
    }
    if (component.isWindowed()) {
      return "its windows would hold other tuples";
    }
    if (component.tasks() == 1) {
      return "it may rely on being a single task, which sees all tuples in their order";
    }
    boolean isShuffled =
        component.inputs().entrySet().stream()
            .filter(in -> !in.getKey().get_streamId().equals(CheckpointSpout.CHECKPOINT_STREAM_ID))
            .allMatch(in -> Chains.isFree(in.getValue()));
    return isShuffled ? "" : "its grouping would send tuples to other tasks";
  }

  public Load loadOf(String component) {
    return components.stream().filter(load -> load.id().equals(component)).findAny().orElseThrow();
  }

  public List<Load> spouts() {
    return components.stream().filter(load -> load.spout() != null).toList();
  }

  /** All that a spout's tuples lead to. */
  public List<Load> boltsBehind(Load spout) {
    return Objects.requireNonNull(spout.spout()).bolts().stream().map(this::loadOf).toList();
  }

  public Map<String, Object> toJson() {
    return Map.of(
        "shape",
        shape.toJson(),
        "workers",
        workers,
        "cpuHeadroom",
        cpuHeadroom,
        "components",
        components.stream().map(Load::toJson).toList());
  }

  public static Loads of(Document json) {
    return new Loads(
        Shape.in(json, "shape"),
        (int) json.number("workers"),
        json.fraction("cpuHeadroom"),
        json.children("components").stream().map(Load::of).toList());
  }
}
