package dev.gale.profile;

import dev.gale.bridge.RefusedException;
import dev.gale.control.Activity;
import dev.gale.control.Observation;
import dev.gale.plan.Plan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Applies every rule to what the workers saw, and ranks the findings. It reads no clock. */
public final class Diagnosis {
  /** In the refusal for a component that has not opened, which may have crossed a socket. */
  public static final String STILL_STARTING = "is still starting.";

  private static final double MOSTLY = 0.5;

  private static final Comparator<Finding> WEIGHTIEST_FIRST =
      Comparator.comparing((Finding finding) -> !finding.kind().failsTuples())
          .thenComparingDouble(finding -> -finding.speedup())
          .thenComparing(Finding::kind);

  private Diagnosis() {}

  /** Takes one observation from each of the plan's workers. */
  public static Profile of(Plan plan, List<Observation> workers) {
    ObservedTopology topology = ObservedTopology.of(plan, workers);
    topology.components().forEach(Diagnosis::requireOpen);
    Advice advice = new Advice(plan.chains());
    List<Finding> findings = new ArrayList<>();
    GarbageCollection.in(topology).ifPresent(findings::add);
    topology
        .spouts()
        .forEach(spout -> Timeouts.of(spout, topology, advice).ifPresent(findings::add));
    topology.bolts().forEach(bolt -> MissingAcks.of(bolt, topology).ifPresent(findings::add));
    if (!GarbageCollection.hidesAllElse(topology)) {
      for (Component component : topology.components()) {
        bottleneckAt(component, topology, advice)
            .map(found -> withCpuCaveat(found, topology))
            .ifPresent(findings::add);
      }
    }
    // Executors that idle behind a fault have work again once it is mended.
    if (findings.isEmpty()) {
      topology.bolts().forEach(b -> IdleExecutors.of(b, topology, advice).ifPresent(findings::add));
    }
    if (findings.isEmpty()) {
      findings.addAll(Chaining.worthwhile(topology, advice));
    }
    findings.sort(WEIGHTIEST_FIRST);
    return new Profile(List.copyOf(findings), advice.toYaml());
  }

  /** The first rule that holds explains what the later ones would see. */
  private static Optional<Finding> bottleneckAt(
      Component component, ObservedTopology topology, Advice advice) {
    if (component.isSpout()) {
      return PendingCap.of(component, topology, advice)
          .or(() -> Serialization.of(component, topology, advice))
          .or(() -> SlowSource.of(component, topology));
    }
    return Chaining.overloaded(component, topology, advice)
        .or(() -> KeySkew.of(component, topology))
        .or(() -> Serialization.of(component, topology, advice))
        .or(() -> LockContention.of(component, topology))
        .or(() -> BlockedBolt.of(component, topology, advice))
        .or(() -> ComputingBolt.of(component, topology, advice));
  }

  /** Most estimates take the cores to be the topology's. */
  private static Finding withCpuCaveat(Finding finding, ObservedTopology topology) {
    double load =
        topology.jvms().stream().mapToDouble(Observation.Jvm::machineLoad).max().orElse(0);
    if (load < ObservedTopology.FULL_MACHINE || finding.speedup() < Formats.LEAST_SPEEDUP) {
      return finding;
    }
    String gain =
        "%s A machine's cores were %s busy, so it may be much less."
            .formatted(finding.gain(), Formats.percent(load));
    return new Finding(
        finding.kind(),
        finding.component(),
        finding.evidence(),
        finding.change(),
        gain,
        finding.speedup());
  }

  static void requireOpen(Component component) {
    if (component.max(executor -> Component.share(executor, Activity.OPENING)) > MOSTLY) {
      throw new RefusedException(
          "'%s' %s Profile the topology once it runs.%s"
              .formatted(
                  component.id(), STILL_STARTING, component.hottestFrames(Activity.OPENING)));
    }
  }
}
