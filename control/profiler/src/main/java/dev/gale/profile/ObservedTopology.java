package dev.gale.profile;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import dev.gale.control.Activity;
import dev.gale.control.Observation;
import dev.gale.control.Observation.Jvm;
import dev.gale.control.Observation.OfExecutor;
import dev.gale.plan.ComponentConf;
import dev.gale.plan.Edge;
import dev.gale.plan.Plan;
import dev.gale.plan.PlannedExecutor;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.Grouping;
import org.apache.storm.spout.CheckpointSpout;
import org.apache.storm.utils.Utils;

/** A whole topology as its workers saw it while they sampled it. */
record ObservedTopology(Plan plan, List<Observation> workers, List<Component> components) {
  /** No estimate goes further. What limits a topology that much faster cannot be seen from here. */
  static final double MAX_SPEEDUP = 8;

  /** A machine whose cores are this busy has none to give. */
  static final double FULL_MACHINE = 0.9;

  /** A spout that is held back for this share of the time has more to give. */
  static final double HELD_BACK = 0.2;

  /** Every worker must have answered. */
  static ObservedTopology of(Plan plan, List<Observation> workers) {
    Map<Integer, OfExecutor> byIndex =
        workers.stream()
            .flatMap(worker -> worker.executors().stream())
            .collect(toMap(OfExecutor::index, Function.identity()));
    return new ObservedTopology(
        plan, workers, plan.flowOrder().stream().map(id -> component(plan, id, byIndex)).toList());
  }

  private static Component component(Plan plan, String id, Map<Integer, OfExecutor> byIndex) {
    List<PlannedExecutor> planned = plan.executorsOf(id);
    Map<GlobalStreamId, Grouping> inputs =
        new HashMap<>(Utils.getComponentCommon(plan.systemTopology(), id).get_inputs());
    inputs.keySet().removeIf(stream -> Utils.isSystemId(stream.get_streamId()));
    return new Component(
        id,
        planned,
        planned.stream().map(e -> Objects.requireNonNull(byIndex.get(e.index()))).toList(),
        inputs,
        ComponentConf.of(plan, id),
        plan.state().managed().contains(id) || filesStateByTask(plan));
  }

  /** Storm's own state providers file state under task ids, which any added task may shift. */
  static boolean filesStateByTask(Plan plan) {
    return plan.state().managed().isEmpty()
        && plan.submission()
            .topology()
            .get_spouts()
            .containsKey(CheckpointSpout.CHECKPOINT_COMPONENT_ID);
  }

  Component component(String id) {
    return components.get(plan.flowOrder().indexOf(id));
  }

  /** All that share its threads, in topological order. */
  List<Component> chainOf(Component member) {
    return plan.chains().around(member.id()).stream().map(this::component).toList();
  }

  List<Component> spouts() {
    return components.stream().filter(Component::isSpout).toList();
  }

  List<Component> bolts() {
    return components.stream().filter(component -> !component.isSpout()).toList();
  }

  List<Component> boltsBehind(Component source) {
    Set<String> reached = new HashSet<>(Set.of(source.id()));
    for (boolean hasGrown = true; hasGrown; ) {
      hasGrown = false;
      for (Edge edge : plan.edges()) {
        hasGrown |= reached.contains(edge.from()) && reached.add(edge.to());
      }
    }
    return bolts().stream().filter(bolt -> reached.contains(bolt.id())).toList();
  }

  List<Component> spoutsBefore(Component bolt) {
    return spouts().stream()
        .filter(spout -> boltsBehind(spout).stream().anyMatch(b -> b.id().equals(bolt.id())))
        .toList();
  }

  /** Those whose rates rise with this one's: its spouts, and all that they feed. */
  List<Component> pipelineOf(Component member) {
    List<Component> spouts = member.isSpout() ? List.of(member) : spoutsBefore(member);
    Set<String> ids = new HashSet<>();
    for (Component spout : spouts) {
      ids.add(spout.id());
      boltsBehind(spout).forEach(bolt -> ids.add(bolt.id()));
    }
    return components.stream().filter(component -> ids.contains(component.id())).toList();
  }

  /** Whether a spout before this bolt would emit more if it were let. */
  boolean holdsBackSpouts(Component bolt) {
    return spoutsBefore(bolt).stream().anyMatch(ObservedTopology::isHeldBack);
  }

  static boolean isHeldBack(Component spout) {
    return spout.mean(Activity.AT_MAX_PENDING, Activity.BACK_PRESSURED) >= HELD_BACK;
  }

  /** How many times faster a component could go before others in its pipeline are fully busy. */
  double headroom(Component component, Predicate<Component> isRelievedToo) {
    double busiest =
        pipelineOf(component).stream()
            .filter(other -> !other.id().equals(component.id()) && !isRelievedToo.test(other))
            .mapToDouble(other -> other.max(Component::load))
            .max()
            .orElse(0);
    return Math.min(MAX_SPEEDUP, 1 / busiest);
  }

  double headroom(Component component) {
    return headroom(component, other -> false);
  }

  /** How many times its present CPU the topology's machines have. */
  double cpuHeadroom() {
    double used = components.stream().mapToDouble(c -> c.sum(OfExecutor::cores)).sum();
    return Math.max(1, cores() / used);
  }

  /** How many times their present CPU the workers could have, beside what else the machines run. */
  double idleCpuHeadroom() {
    double idle = idleCores();
    return idle == 0 ? 1 : 1 + idle / jvms().stream().mapToDouble(Jvm::usedCores).sum();
  }

  /** Those that no process used. */
  double idleCores() {
    return jvms().stream().collect(groupingBy(Jvm::host)).values().stream()
        .mapToDouble(ObservedTopology::idleCoresBeside)
        .sum();
  }

  private static double idleCoresBeside(List<Jvm> neighbours) {
    int cores = neighbours.stream().mapToInt(Jvm::cores).max().orElse(0);
    double load = neighbours.stream().mapToDouble(Jvm::machineLoad).max().orElse(0);
    double used = neighbours.stream().mapToDouble(Jvm::usedCores).sum();
    return load >= FULL_MACHINE ? 0 : Math.max(0, cores - Math.max(used, load * cores));
  }

  int cores() {
    return jvms().stream().collect(toMap(Jvm::host, Jvm::cores, Math::max)).values().stream()
        .mapToInt(Integer::intValue)
        .sum();
  }

  /** Each process once, however many workers it has. */
  List<Jvm> jvms() {
    Set<String> seen = new HashSet<>();
    return workers.stream()
        .map(Observation::jvm)
        .filter(jvm -> seen.add(jvm.pid() + "@" + jvm.host()))
        .toList();
  }
}
