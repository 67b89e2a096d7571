package dev.gale.explain;

import dev.gale.plan.Plan;
import dev.gale.plan.Repeats;
import dev.gale.plan.StatePlan;
import java.util.ArrayList;
import java.util.List;

/** What checkpoints add to the guarantee of a topology that follows them. */
record CheckpointGuarantee(Plan plan) {
  private static final String EXCEPTIONS =
      "unless a tuple fails or times out, or a bolt acks it only after a later checkpoint has begun";

  List<String> lines() {
    List<String> lines = new ArrayList<>();
    lines.add(
        "A spout is acked only once a checkpoint holds its tuple's effect. One is taken every %d ms."
            .formatted(StatePlan.intervalOf(plan.submission().conf()).toMillis()));
    plan.state().managed().forEach(bolt -> lines.add(lineFor(bolt)));
    return lines;
  }

  private String lineFor(String bolt) {
    if (plan.state().kafkaWriters().contains(bolt)) {
      return "Exactly once for what '%s' writes to Kafka, as read with isolation.level=read_committed, %s. Its records are written once a checkpoint holds them. Its transactional ids and consumer groups start with 'gale-%s-'."
          .formatted(bolt, EXCEPTIONS, plan.name());
    }
    List<String> causes = Repeats.causesAt(bolt, plan);
    return causes.isEmpty()
        ? "Exactly once for the state of '%s', %s. Its writes to other systems happen at least once."
            .formatted(bolt, EXCEPTIONS)
        : "At least once for the state of '%s': %s.".formatted(bolt, String.join("; ", causes));
  }
}
