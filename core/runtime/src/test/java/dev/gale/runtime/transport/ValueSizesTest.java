package dev.gale.runtime.transport;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.AbstractList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ValueSizesTest {
  private static final int MB = 1 << 20;

  private final ValueSizes sizes = new ValueSizes();

  @SuppressWarnings("UnusedVariable") // Read by reflection.
  private static final class Node {
    final Object payload;
    Node next = this;

    Node(Object payload) {
      this.payload = payload;
    }
  }

  static Stream<Object> megabytes() {
    return Stream.of(
        "x".repeat(MB),
        new long[MB / 8],
        ByteBuffer.allocate(MB),
        new StringBuilder(MB).append("x".repeat(MB)).reverse(),
        new Node(new Node(new byte[MB])),
        Collections.synchronizedMap(new HashMap<>(Map.of(1, new byte[MB]))),
        Map.of("small", 1, "nested", List.of(new Node("x".repeat(MB)))),
        Stream.generate(() -> new Node(new int[256]))
            .limit(1024)
            .collect(Collectors.toCollection(Values::new)));
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("megabytes")
  void valueOfAnyShapeWeighsAboutWhatItHolds(Object value) {
    assertThat(sizes.of(new Values(1, value), 0, false)).isBetween((long) MB, MB * 11L / 10);
  }

  @Test
  void whatAllTuplesShareSoonCountsForNothing() {
    Node schema = new Node(new byte[MB]);
    for (int i = 0; i < 2; i++) {
      sizes.of(new Values(new Node(schema)), 0, false);
    }

    assertThat(sizes.of(new Values(new Node(schema)), 0, false)).isLessThan(100);
  }

  @Test
  void valueThatGoesToSeveralTasksCountsForEach() {
    for (int i = 0; i < 100; i++) {
      sizes.of(new Values(new Node(i)), 0, false);
    }
    Values large = new Values(new Node(new byte[MB]));

    assertThat(IntStream.range(0, 50).mapToLong(task -> sizes.of(large, 0, false)))
        .allMatch(bytes -> bytes > MB);
  }

  @Test
  void usersCollectionIsNotAskedAnything() {
    List<Object> endless =
        new AbstractList<>() {
          @Override
          public Object get(int index) {
            throw new AssertionError("It may load from a database");
          }

          @Override
          public int size() {
            throw new AssertionError("It may never end");
          }
        };

    assertThat(sizes.of(new Values((Object) endless), 0, false)).isPositive();
  }
}
