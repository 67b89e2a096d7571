package dev.gale.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.cli.cluster.machines.MachineRecords;
import dev.gale.cli.cluster.machines.MachineRecords.Report;
import dev.gale.cli.cluster.machines.Membership;
import dev.gale.flink.storage.FlinkStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MachineStateTest {
  private static final Instant NOW = Instant.parse("2026-03-01T12:00:00Z");
  private static final Membership MEMBERSHIP = new Membership("m", List.of("m"), List.of());

  @TempDir Path storage;
  private MachineRecords records;

  @BeforeEach
  void open() {
    records = new MachineRecords(FlinkStorage.local(storage));
  }

  private void report(String host, int secondsAgo, List<String> taskManagers, String... down)
      throws IOException {
    records.report(
        host,
        new Report(
            NOW.minusSeconds(secondsAgo).toEpochMilli(), false, taskManagers, List.of(down)));
  }

  private List<String> lines(String... joined) throws IOException {
    return records.members(MEMBERSHIP.required(), NOW).stream()
        .map(member -> MachineState.of(member, MEMBERSHIP, List.of(joined)))
        .map(state -> state.host() + " " + state.toLine() + (state.isWell() ? "" : "!"))
        .toList();
  }

  @Test
  void nothingLooksWellThatIsNot() throws IOException {
    report("a", 5, List.of("a-1"));
    report("b", 5, List.of("b-1"), "taskmanager-1 is down");
    report("c", 5, List.of("c-1"));
    report("d", 46, List.of("d-1"));
    records.report("e", new Report(NOW.toEpochMilli(), true, List.of(), List.of()));

    assertThat(lines("a-1", "d-1"))
        .containsExactly(
            "m master, silent!",
            "a running",
            "b degraded: taskmanager-1 is down!",
            "c degraded: c-1 has not joined!",
            "d silent!",
            "e degraded: it takes no workers yet!");
  }

  @Test
  void onlyAMasterIsMissedOnceItHasLeftOrIsDrained() throws IOException {
    for (String host : List.of("m", "left", "lost")) {
      report(host, 100, List.of(host + "-1"));
    }
    records.leave("left");
    records.setDrained("lost", true);
    records.setDrained("m", true);

    assertThat(lines()).containsExactly("m master, silent!", "lost drained");
  }

  @Test
  void anotherZooKeeperIsRefusedWhileThereAreTopologies() throws IOException {
    records.moveToZooKeeper(List.of("z"));
    records.moveToZooKeeper(List.of("a", "b", "c"));
    Files.createDirectories(storage.resolve("topologies/clicks"));
    records.moveToZooKeeper(List.of("a", "b", "d"));

    for (List<String> other :
        List.of(List.of("a"), List.of("a", "c", "e"), List.of("a", "b", "x", "y", "z"))) {
      assertThatThrownBy(() -> records.moveToZooKeeper(other)).hasMessageContaining("at a, b, d,");
    }
  }

  @Test
  void aStorageThatIsNotTheClustersIsRefused() throws IOException {
    assertThatThrownBy(() -> records.requireClaimBy("ours")).hasMessageContaining("mounted");
    records.claim("theirs");

    assertThatThrownBy(() -> records.requireClaimBy("ours")).hasMessageContaining("mounted");
    assertThatThrownBy(() -> records.requireNoClaimButBy(null)).hasMessageContaining("other keys");
  }
}
