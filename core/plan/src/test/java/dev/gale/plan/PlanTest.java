package dev.gale.plan;

import static dev.gale.plan.Edge.Kind.FEEDBACK;
import static dev.gale.plan.Edge.Kind.FORWARD;
import static dev.gale.plan.Edge.Kind.LOOP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.bridge.ClassPath;
import dev.gale.bridge.Deployment.Vertex;
import dev.gale.bridge.WorkerSetup;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.junit.jupiter.api.Test;

class PlanTest {

  @Test
  void reservesTheAckersIdsAndDealsExecutorsToWorkers() {
    Plan plan =
        new Plans().spout("S", 1).bolt("b", 2, 5, "S").plan(Map.of(Config.TOPOLOGY_WORKERS, 2));

    assertThat(plan.executors())
        .containsExactly(
            new PlannedExecutor(0, "S", true, 1, 1, 0),
            new PlannedExecutor(1, "b", false, 4, 6, 1),
            new PlannedExecutor(2, "b", false, 7, 8, 0));
    assertThat(plan.taskToComponent()).containsEntry(2, "__acker").containsEntry(3, "__acker");
  }

  @Test
  void usesNoMoreWorkersThanExecutors() {
    Plan plan =
        new Plans().spout("s", 1).bolt("b", 1, 1, "s").plan(Map.of(Config.TOPOLOGY_WORKERS, 9));

    assertThat(plan.workers()).isEqualTo(2);
  }

  @Test
  void cutsEachCycleAtTheEdgeThatLeadsBack() {
    Plan plan =
        new Plans()
            .spout("s", 1)
            .bolt("z", 1, 1, "s", "a")
            .bolt("a", 1, 1, "z")
            .bolt("self", 1, 1, "a", "self")
            .plan(Map.of());

    assertThat(plan.edges())
        .containsExactlyInAnyOrder(
            new Edge("s", "z", FORWARD),
            new Edge("z", "a", LOOP),
            new Edge("a", "z", FEEDBACK),
            new Edge("a", "self", FORWARD),
            new Edge("self", "self", FEEDBACK));
    assertThat(plan.toDeployment(ClassPath.INHERITED, WorkerSetup.DEFAULT, new byte[0]).vertices())
        .containsExactly(
            new Vertex("s", List.of()),
            new Vertex("z", List.of("s")),
            new Vertex("a", List.of("z")),
            new Vertex("self", List.of("a")));
  }

  @Test
  void refusesMoreExecutorsThanARootIdCanName() {
    Plans plans = new Plans().spout("s", 16_385);

    assertThatThrownBy(() -> plans.plan(Map.of()))
        .hasMessageContaining("16385 executors")
        .hasMessageContaining("at most 16384");
  }
}
