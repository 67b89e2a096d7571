package dev.gale.runtime.state;

import static dev.gale.runtime.state.StoredTask.contentOf;
import static dev.gale.runtime.state.StoredTask.stateOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import org.apache.storm.Config;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ManagedStateTest {
  private final StoredTask stored = new StoredTask();

  /** A collection with more than its elements. */
  private static final class Recent extends LinkedHashMap<String, Integer> {
    final int capacity;

    Recent(int capacity) {
      this.capacity = capacity;
    }
  }

  private static class Visit {
    @SuppressWarnings("UnusedVariable") // Read by the comparison of fields.
    String page = "home";

    Visit next;
    private int count;
  }

  private static final class PaidVisit extends Visit {
    private int count;
  }

  private TaskState task(long budget, Map<String, Object> conf) {
    return stored.start(new Object(), budget, conf);
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 3_000, 1_000_000})
  void behavesAsAMapAndRestoresItsLastSaveWhateverTheCacheHolds(long budget) {
    Random random = new Random(budget);
    Map<Object, List<Integer>> model = new HashMap<>();
    TaskState task = task(budget, Map.of());
    for (int step = 0; step < 5_000; step++) {
      KeyValueState<Object, List<Integer>> state = stateOf(task);
      String key = "k" + random.nextInt(60);
      int choice = random.nextInt(100);
      if (choice < 35) {
        state.put(key, new ArrayList<>(List.of(step)));
        model.put(key, new ArrayList<>(List.of(step)));
      } else if (choice < 50) {
        assertThat(state.delete(key)).isEqualTo(model.remove(key));
      } else if (choice < 95) {
        List<Integer> value = state.get(key);
        assertThat(value).isEqualTo(model.get(key));
        if (value != null) {
          value.add(step);
          model.get(key).add(step);
        }
      } else if (choice < 97) {
        assertThat(contentOf(state)).isEqualTo(model);
      } else {
        task.save(() -> {});
        task = choice == 99 ? task(budget, Map.of()) : task;
      }
      task.betweenTuples();
      assertThat(task.bytes).isLessThan(2 * budget + 1_000);
    }
  }

  @Test
  void writesNothingBetweenACutAndItsSnapshot() {
    TaskState task = task(3_000, Map.of());
    KeyValueState<Object, Integer> state = stateOf(task);
    task.save(() -> stored.mayWrite = false);
    for (int key = 0; key < 40; key++) {
      state.put(key, key);
      task.betweenTuples();
    }

    assertThat(stored.entries).isEmpty();
    assertThat(contentOf(state)).hasSize(40);
  }

  @Test
  void valueThatInitStateKeepsIsSavedEachTime() {
    TaskState task = task(1_000_000, Map.of());
    List<Integer> kept = new ArrayList<>();
    task.isPinning = true;
    stateOf(task).put("kept", kept);
    task.isPinning = false;
    task.save(() -> {});
    kept.add(1);
    task.save(() -> {});

    TaskState restored = task(1_000_000, Map.of());
    restored.isPinning = true;
    Map<Object, List<Integer>> iterated = contentOf(stateOf(restored));
    restored.isPinning = false;
    restored.save(() -> {});
    iterated.get("kept").add(2);
    restored.save(() -> {});

    assertThat(stateOf(task(0, Map.of())).get("kept")).isEqualTo(List.of(1, 2));
  }

  @Test
  void awkwardValuesComeBackWhateverIsRegisteredThen() {
    Map<Object, Object> values =
        Map.of(
            new Values("list", 1),
            Collections.unmodifiableList(new ArrayList<>(List.of(1))),
            Thread.State.NEW,
            Optional.of(Instant.EPOCH),
            1L,
            new TreeMap<>(Map.of("a", new BitSet())),
            "recent",
            new Recent(7));
    TaskState before =
        task(
            1_000_000,
            Map.of(
                Config.TOPOLOGY_KRYO_REGISTER,
                List.of(TreeMap.class.getName(), Values.class.getName())));
    values.forEach(stateOf(before)::put);
    before.save(() -> {});

    KeyValueState<Object, Object> after =
        stateOf(task(0, Map.of(Config.TOPOLOGY_KRYO_REGISTER, List.of(BitSet.class.getName()))));

    values.forEach((key, value) -> assertThat(after.get(key)).isEqualTo(value));
    assertThat(((Recent) after.get("recent")).capacity).isEqualTo(7);
  }

  @Test
  void nullComesBackThoughTheConstructorSetsTheField() {
    Visit visit = new Visit();
    visit.page = null;
    visit.next = new Visit();
    visit.next.next = new Visit();
    visit.next.next.page = null;

    Visit restored = restored(visit);

    assertThat(restored).usingRecursiveComparison().isEqualTo(visit);
  }

  @Test
  void fieldThatHidesAnotherComesBackBesideIt() {
    PaidVisit visit = new PaidVisit();
    visit.count = 1;
    ((Visit) visit).count = 2;

    PaidVisit restored = restored(visit);

    assertThat(List.of(restored.count, ((Visit) restored).count)).containsExactly(1, 2);
  }

  private <V> V restored(V value) {
    TaskState task = task(1_000_000, Map.of());
    stateOf(task).put("key", value);
    stored.save(task);
    return stored.<V>restored().get("key");
  }

  @Test
  void valueThatCouldNotBeRestoredIsRefusedAtOnce() {
    TaskState task = task(1_000_000, Map.of());
    Runnable lambda = () -> {};
    stateOf(task).put("code", lambda);

    assertThatThrownBy(() -> task.save(() -> {}))
        .hasMessageContainingAll(
            "Cannot store a", "the state of 'count'", Config.TOPOLOGY_KRYO_REGISTER);
  }
}
