package dev.gale.runtime.routing;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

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
      new Shuffle.LoadRules(task -> loads.getOrDefault(task, 0.0), 0.8, 0.2, 1);

  @Test
  void fieldsGroupingChoosesAsStormDoes() {
    Random random = new Random(1);
    Fields schema = new Fields("a", "b", "c");
    for (int round = 0; round < 5000; round++) {
      List<Integer> tasks = IntStream.range(0, 1 + random.nextInt(20)).boxed().toList();
      List<Object> values = Arrays.asList(key(random), key(random), key(random));
      List<Integer> chosen = new ArrayList<>();

      new Grouper.ByFields(schema, List.of("c", "a"), tasks).choose(1, values, chosen);

      List<Object> key = schema.select(new Fields("c", "a"), values);
      assertThat(chosen).containsExactly(TupleUtils.chooseTaskIndex(key, tasks.size()));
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
    Shuffle shuffle = new Shuffle(List.of(1, 2, 3, 4), List.of(1, 2), rules);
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

    assertThat(spread(new Shuffle(List.of(1, 2, 3), List.of(1, 2, 3), rules)))
        .isEqualTo(Map.of(1, 50L, 3, 50L));
  }

  private static Map<Integer, Long> spread(Shuffle shuffle) {
    List<Integer> chosen = new ArrayList<>();
    for (int i = 0; i < 100; i++) {
      shuffle.choose(1, List.of(), chosen);
    }
    return chosen.stream().collect(groupingBy(task -> task, counting()));
  }
}
