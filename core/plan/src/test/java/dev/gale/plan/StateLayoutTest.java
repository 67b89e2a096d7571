package dev.gale.plan;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.plan.StateLayout.Part;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class StateLayoutTest {
  private static StateLayout layout(
      int tasks, Map<String, String> groupings, Map<String, String> storedFields) {
    return new StateLayout(
        "id", "name", Map.of("count", new Part(tasks, groupings, storedFields)), List.of("lines"));
  }

  private static StateLayout grouped(int tasks, Map<String, String> groupings) {
    return layout(tasks, groupings, Map.of());
  }

  private final StateLayout saved =
      StateLayout.fromJson(grouped(2, Map.of("split/default", "by word")).toJson());

  @Test
  void takesChangesThatLeaveEachKeyWithItsTask() {
    assertThatCode(
            () -> {
              saved.checkSuccessor(grouped(2, Map.of("renamed/default", "by word")), Set.of());
              saved.checkSuccessor(
                  grouped(2, Map.of("split/default", "by word", "rules/default", "all")), Set.of());
              grouped(1, Map.of("a/default", "global"))
                  .checkSuccessor(grouped(1, Map.of("a/default", "shuffle")), Set.of());
              saved.checkSuccessor(grouped(3, Map.of()), Set.of("count", "lines"));
            })
        .doesNotThrowAnyException();
  }

  @Test
  void refusesTheOthersWithTheReason() {
    assertThatThrownBy(
            () ->
                saved.checkSuccessor(new StateLayout("id", "name", Map.of(), List.of()), Set.of()))
        .hasMessageContainingAll("'count' would be orphaned", "--drop-state count");
    assertThatThrownBy(
            () ->
                saved.checkSuccessor(
                    grouped(2, Map.of("split/default", "by user", "other/default", "by word")),
                    Set.of()))
        .hasMessageContaining("misrouted");
    assertThatThrownBy(
            () -> saved.checkSuccessor(grouped(2, Map.of("renamed/default", "shuffle")), Set.of()))
        .hasMessageContaining("misrouted");
    assertThatThrownBy(
            () ->
                layout(1, Map.of(), Map.of("a/default", "x, y"))
                    .checkSuccessor(layout(1, Map.of(), Map.of("a/default", "y, x")), Set.of()))
        .hasMessageContaining("misread");
    assertThatThrownBy(() -> saved.checkSuccessor(saved, Set.of("cuont")))
        .hasMessageContainingAll("'cuont'", "count, lines");
  }
}
