package dev.gale.web.actions;

import static dev.gale.web.actions.Action.Kind.SAVEPOINT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.bridge.ClusterException;
import dev.gale.secrets.Secrets;
import dev.gale.web.http.Fields;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ActionsTest {
  private static final Action.Work UNTIL_STOPPED =
      stop -> stop.thenApply(stopped -> new Fields()).join();

  private final Actions actions = new Actions();

  @Test
  void topologyHasOneSavepointAtATimeAndEachReplacesTheLast() {
    Action first = actions.start(SAVEPOINT, "orders", Secrets.UNKNOWN, UNTIL_STOPPED);
    assertThatThrownBy(() -> actions.start(SAVEPOINT, "orders", Secrets.UNKNOWN, UNTIL_STOPPED))
        .hasMessageContaining("under way already");

    first.stop().join();
    Action second = actions.start(SAVEPOINT, "orders", Secrets.UNKNOWN, stop -> new Fields());
    assertThat(actions.find(any -> true)).containsExactly(second);
  }

  @Test
  void errorIsWithoutTheTopologysSecrets() {
    Action failing =
        actions.start(
            SAVEPOINT,
            "orders",
            Secrets.of(Map.of("db.password", "hunter2-db")),
            stop -> {
              throw new ClusterException("The bolt was refused with hunter2-db", null);
            });

    failing.stop().join();
    assertThat(failing.toJson()).containsEntry("error", "The bolt was refused with *****");
  }
}
