package dev.gale.profile;

import dev.gale.bridge.RefusedException;
import dev.gale.control.Activity;
import dev.gale.control.Observation;
import dev.gale.plan.Plan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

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
    Advice advice = new Advice();
    List<Finding> findings = new ArrayList<>();
    GarbageCollection.in(scene).ifPresent(findings::add);
    for (Component spout : scene.spouts()) {
      Timeouts.of(spout, scene, advice).ifPresent(findings::add);
      PendingCap.of(spout, scene, advice).ifPresent(findings::add);
      Serialization.of(spout, scene, advice)
          .or(() -> SlowSource.of(spout, scene))
          .ifPresent(findings::add);
    }
    for (Component bolt : scene.bolts()) {
      MissingAcks.of(bolt, scene).ifPresent(findings::add);
      // Of the reasons why a bolt is busy, the first that holds explains the others.
      KeySkew.of(bolt, scene)
          .or(() -> Serialization.of(bolt, scene, advice))
          .or(() -> LockContention.of(bolt, scene))
          .or(() -> BlockedBolt.of(bolt, scene, advice))
          .or(() -> ComputingBolt.of(bolt, scene, advice))
          .ifPresent(findings::add);
    }
    // Executors that idle behind a fault have work again once it is mended.
    if (findings.isEmpty()) {
      scene.bolts().forEach(b -> IdleExecutors.of(b, scene, advice).ifPresent(findings::add));
    }
    findings.sort(WEIGHTIEST_FIRST);
    return new Profile(List.copyOf(findings), advice.toYaml());
  }

  private static void requireOpen(Component component) {
    if (component.max(executor -> Component.share(executor, Activity.OPENING)) > MOSTLY) {
      throw new RefusedException(
          "'%s' is still starting. Profile the topology once it runs.%s"
              .formatted(component.id(), component.hottestFrames(Activity.OPENING)));
    }
  }
}
