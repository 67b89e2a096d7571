package dev.gale.runtime.routing;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.runtime.transport.TaskIds;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.storm.tuple.Fields;
import org.apache.storm.utils.TupleUtils;
import org.junit.jupiter.api.Test;

class GrouperTest {
  private final Map<Integer, Double> loads = new HashMap<>();
  private final Shuffle.LoadRules rules =
      new Shuffle.LoadRules(target -> loads.getOrDefault(target.task, 0.0), 0.8, 0.2, 1);

  @Test
  void fieldsGroupingChoosesAsStormDoes() {
    Random random = new Random(1);
    Fields schema = new Fields("a", "b", "c");
    for (int round = 0; round < 5000; round++) {
      List<Target> tasks = targets(IntStream.range(0, 1 + random.nextInt(20)).toArray());
      List<Object> values = Arrays.asList(key(random), key(random), key(random));

      Target[] chosen = new Grouper.ByFields(schema, List.of("c", "a"), tasks).choose(1, values);

      List<Object> key = schema.select(new Fields("c", "a"), values);
      assertThat(new TaskIds(chosen))
          .containsExactly(TupleUtils.chooseTaskIndex(key, tasks.size()));
    }
  }

  private static Object key(Random random) {
    return switch (random.nextInt(6)) {
      case 0 -> null;
      case 1 -> random.nextLong();
      case 2 -> "key" + random.nextInt();
      case 3 -> new byte[] {(byte) random.nextInt(), 1};
      case 4 -> new Object[] {random.ints(2).toArray(), "nested", null};
      default -> List.of(random.nextDouble());
    };
  }

  @Test
  void shuffleKeepsToItsWorkerUntilThatIsLoadedAndComesBackWhenItIsNot() {
    List<Target> all = targets(1, 2, 3, 4);
    Shuffle shuffle = new Shuffle(all, all.subList(0, 2), rules);
    assertThat(spread(shuffle)).isEqualTo(Map.of(1, 50L, 2, 50L));

    loads.putAll(Map.of(1, 0.9, 2, 0.9));
    assertThat(spread(shuffle)).isEqualTo(Map.of(3, 50L, 4, 50L));

    loads.putAll(Map.of(1, 0.5, 2, 0.5, 3, 0.5, 4, 0.5));
    assertThat(spread(shuffle)).isEqualTo(Map.of(1, 25L, 2, 25L, 3, 25L, 4, 25L));

    loads.clear();
    assertThat(spread(shuffle)).isEqualTo(Map.of(1, 50L, 2, 50L));
  }

  @Test
  void shufflePassesOverATaskThatLags() {
    loads.put(2, 0.1);

    List<Target> all = targets(1, 2, 3);

    assertThat(spread(new Shuffle(all, all, rules))).isEqualTo(Map.of(1, 50L, 3, 50L));
  }

  @Test
  void changingWhatEmitReturnedChangesNoRoute() {
    Target[] shared = targets(7).get(0).alone;
    List<Integer> returned = new TaskIds(shared);

    returned.addAll(List.of(9, 3));
    returned.sort(null);
    returned.remove(Integer.valueOf(7));

    assertThat(returned).containsExactly(3, 9);
    assertThat(new TaskIds(shared)).containsExactly(7);
  }

  private static List<Target> targets(int... tasks) {
    return IntStream.of(tasks).mapToObj(task -> new Target(task, null, 0, 0)).toList();
  }

  private static Map<Integer, Long> spread(Shuffle shuffle) {
    List<Integer> chosen = new ArrayList<>();
    for (int i = 0; i < 100; i++) {
      chosen.addAll(new TaskIds(shuffle.choose(1, List.of())));
    }
    return chosen.stream().collect(groupingBy(task -> task, counting()));
  }
}
