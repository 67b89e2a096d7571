package dev.gale.compare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.bridge.client.Comparison.Finding;
import dev.gale.bridge.client.Comparison.Verdict;
import dev.gale.compare.replay.Event;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each run is written as its tuples, such as "a1 b2": a key and a value of one character each. */
class RowsTest {
  private static Rows rows(boolean isTimed, String... runs) {
    return new Rows(
        List.of("key", "value"), Stream.of(runs).map(RowsTest::events).toList(), isTimed);
  }

  private static List<Event> events(String tuples) {
    return Stream.of(tuples.split(" ", -1))
        .filter(tuple -> !tuple.isEmpty())
        .map(
            tuple ->
                new Event(
                    Event.Kind.EMIT,
                    "bolt",
                    1,
                    new Event.Source("bolt", "default"),
                    1,
                    List.of(tuple.substring(0, 1), tuple.substring(1))))
        .toList();
  }

  @ParameterizedTest
  @CsvSource({
    "a1 b2, b2 a1, a1 b2, SAME",
    "a1 b2, a1 b2, a1 b3, DIFFERS",
    "a1 b2, a1 b2, a2 b1, DIFFERS",
    "a1 a1, a1 a1, a1, DIFFERS",
    "a1, a1, a1 a1, DIFFERS",
    "'', '', a1, DIFFERS",
    "a1 b2, a3 b4, a5 b6, VARIES",
    "a1 b2, a3 b4, a5 c6, DIFFERS",
    "a1 b2, c3 d4, e5, DIFFERS",
    "a1 b2, a2 b1, a1 b2, VARIES",
    "a1 b2, a2 b1, a1 b3, DIFFERS",
    "a1, a1 a1, a1 a1 a1, VARIES",
    "a1, a1 a1, '', DIFFERS",
    "'', '', '', EMPTY"
  })
  void galeIsHeldToWhatStormsRunsAgreeOn(String storm, String again, String gale, Verdict verdict) {
    assertThat(rows(false, storm, again, gale).compareValues("bolt", "values").verdict())
        .isEqualTo(verdict);
  }

  @ParameterizedTest
  @CsvSource({
    "a1 a2 b1, b1 a1 a2, a1 b1 a2, SAME",
    "a1 a2 b1, a1 a2 b1, a2 a1 b1, DIFFERS",
    "a1 a2, a2 a1, a2 a1, VARIES",
    "a1 a2, a1 a2, a1, DIFFERS"
  })
  void orderCountsWithinAKey(String storm, String again, String gale, Verdict verdict) {
    assertThat(
            rows(false, storm, again, gale).compareOrder("bolt", "order", List.of("key")).verdict())
        .isEqualTo(verdict);
  }

  @Test
  void aDifferenceIsShownWithItsCounts() {
    Finding finding = rows(false, "a1 b2", "a1 b2", "a1 b3").compareValues("bolt", "values");

    assertThat(finding.examples())
        .containsExactly(
            "1 on Storm, 0 on Gale: (key=b, value=2)", "0 on Storm, 1 on Gale: (key=b, value=3)");
  }

  @Test
  void aNumberThatVariesOnStormStillBoundsGales() {
    Rows rows = rows(false, "a1 ".repeat(50), "a1 ".repeat(51), "a1");

    assertThat(rows.compareValues("bolt", "values").verdict()).isEqualTo(Verdict.DIFFERS);
  }

  @Test
  void ticksExcuseOtherValuesButNotSilence() {
    assertThat(rows(true, "a1", "a1", "a2").compareValues("bolt", "values").verdict())
        .isEqualTo(Verdict.VARIES);
    assertThat(rows(true, "a1", "a1", "").compareValues("bolt", "values").verdict())
        .isEqualTo(Verdict.DIFFERS);
  }
}
