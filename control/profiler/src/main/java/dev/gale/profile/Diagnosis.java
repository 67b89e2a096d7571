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
  private static final double MOSTLY = 0.5;

  private static final Comparator<Finding> WEIGHTIEST_FIRST =
      Comparator.comparing((Finding finding) -> !finding.kind().failsTuples())
          .thenComparingDouble(finding -> -finding.speedup())
          .thenComparing(Finding::kind);

  private Diagnosis() {}

  /** Takes one observation from each of the plan's workers. */
  public static Profile of(Plan plan, List<Observation> workers) {
    Scene scene = Scene.of(plan, workers);
    scene.components().forEach(Diagnosis::requireOpen);
    Advice advice = new Advice(plan.chains());
    List<Finding> findings = new ArrayList<>();
    GarbageCollection.in(scene).ifPresent(findings::add);
    scene.spouts().forEach(spout -> Timeouts.of(spout, scene, advice).ifPresent(findings::add));
    scene.bolts().forEach(bolt -> MissingAcks.of(bolt, scene).ifPresent(findings::add));
    if (!GarbageCollection.hidesAllElse(scene)) {
      for (Component component : scene.components()) {
        bottleneckAt(component, scene, advice)
            .map(found -> hedged(found, scene))
            .ifPresent(findings::add);
      }
    }
    // Executors that idle behind a fault have work again once it is mended.
    if (findings.isEmpty()) {
      scene.bolts().forEach(b -> IdleExecutors.of(b, scene, advice).ifPresent(findings::add));
    }
    if (findings.isEmpty()) {
      findings.addAll(Chaining.worthwhile(scene, advice));
    }
    findings.sort(WEIGHTIEST_FIRST);
    return new Profile(List.copyOf(findings), advice.toYaml());
  }

  /** The first rule that holds explains what the later ones would see. */
  private static Optional<Finding> bottleneckAt(Component component, Scene scene, Advice advice) {
    if (component.isSpout()) {
      return PendingCap.of(component, scene, advice)
          .or(() -> Serialization.of(component, scene, advice))
          .or(() -> SlowSource.of(component, scene));
    }
    return Chaining.overloaded(component, scene, advice)
        .or(() -> KeySkew.of(component, scene))
        .or(() -> Serialization.of(component, scene, advice))
        .or(() -> LockContention.of(component, scene))
        .or(() -> BlockedBolt.of(component, scene, advice))
        .or(() -> ComputingBolt.of(component, scene, advice));
  }

  /** Most estimates take the cores to be the topology's. */
  private static Finding hedged(Finding finding, Scene scene) {
    double load = scene.jvms().stream().mapToDouble(Observation.Jvm::machineLoad).max().orElse(0);
    if (load < Scene.FULL_MACHINE || finding.speedup() < Words.LEAST_SPEEDUP) {
      return finding;
    }
    String gain =
        "%s A machine's cores were %s busy, so it may be much less."
            .formatted(finding.gain(), Words.percent(load));
    return new Finding(
        finding.kind(),
        finding.component(),
        finding.evidence(),
        finding.change(),
        gain,
        finding.speedup());
  }

  private static void requireOpen(Component component) {
    if (component.max(executor -> Component.share(executor, Activity.OPENING)) > MOSTLY) {
      throw new RefusedException(
          "'%s' is still starting. Profile the topology once it runs.%s"
              .formatted(component.id(), component.hottestFrames(Activity.OPENING)));
    }
  }
}
