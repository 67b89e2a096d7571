package dev.gale.bench.trial;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.bench.probe.Snapshot;
import dev.gale.bench.probe.Tally;
import dev.gale.bench.probe.TaskReport;
import dev.gale.bench.probe.TaskReport.Numbers;
import dev.gale.bench.probe.TaskReport.Source;
import dev.gale.bench.probe.TaskReport.Stage;
import dev.gale.bench.probe.TaskReport.Words;
import dev.gale.bench.probe.Total;
import dev.gale.bench.topology.Sentences;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;

class OutputCheckTest {
  /** More than twice round the text, and not a whole number of times. */
  private static final int SENTENCES = 2500;

  @Test
  void acceptsEveryNumberOnceInAnyOrderAcrossTasks() {
    assertThat(problems(source(1, 3), source(2, 4), new Stage(), sink(4, 1), sink(3, 2))).isEmpty();
  }

  @Test
  void findsALostTuple() {
    assertThat(problems(source(1, 2, 3), sink(1, 3)))
        .containsExactly("3 tuples were emitted but 2 reached the sinks");
  }

  @Test
  void findsADuplicate() {
    assertThat(problems(source(1, 2), sink(1, 2), sink(2)))
        .containsExactly("2 tuples were emitted but 3 reached the sinks");
  }

  @Test
  void findsDuplicatesThatHideLossesOfTheSameSum() {
    assertThat(problems(source(1, 2, 3, 4), sink(2, 2, 3, 3)))
        .containsExactly("the tuples that reached the sinks are not those that were emitted");
  }

  @Test
  void findsAMissingAckAndAFailure() {
    assertThat(problems(new Source(total(1, 2), total(1), 1, true), sink(1, 2)))
        .containsExactly("1 tuples failed", "2 tuples were emitted but 1 were acked");
  }

  @Test
  void findsAnAckForTheWrongMessage() {
    assertThat(problems(new Source(total(1, 2), total(1, 1), 0, true), sink(1, 2)))
        .containsExactly("the tuples that were acked are not those that were emitted");
  }

  @Test
  void expectsNoAcksWhenNothingIsTracked() {
    OutputCheck check = new OutputCheck(2, false);
    assertThat(check.problems(reading(new Source(total(1), Total.NONE, 0, true), sink(1))))
        .isEmpty();
    assertThat(check.problems(reading(source(1), sink(1))))
        .containsExactly("1 untracked tuples were acked");
  }

  @Test
  void refusesASpoutThatIsSilentOrStillRunning() {
    assertThat(problems(new Source(Total.NONE, Total.NONE, 0, false), sink()))
        .containsExactly("a spout has not stopped", "a spout emitted nothing");
  }

  @Test
  void findsARestartedTask() {
    assertThat(new OutputCheck(2, true).problems(reading(source(1), sink(), sink(1))))
        .containsExactly("3 task instances started for 2 tasks");
  }

  @Test
  void acceptsExactWordCountsSplitOverTasks() {
    Map<String, Long> others = countWords();
    Words one = new Words(Map.of("word7", others.remove("word7")));
    assertThat(problems(sentenceSource(), one, new Words(others))).isEmpty();
  }

  @Test
  void findsMiscountsThatLeaveTheTotalRight() {
    Map<String, Long> counts = countWords();
    counts.merge("word7", -1L, Long::sum);
    counts.put("zebra", 1L);
    assertThat(problems(sentenceSource(), new Words(counts)))
        .containsExactly("2 words were miscounted, such as 'word7' by -1");
  }

  @Test
  void findsAWordCountedInTwoTasks() {
    Map<String, Long> counts = countWords();
    counts.merge("word7", -1L, Long::sum);
    assertThat(problems(sentenceSource(), new Words(counts), new Words(Map.of("word7", 1L))))
        .containsExactly("1 words were counted in several tasks, such as 'word7'");
  }

  private static List<String> problems(TaskReport... tasks) {
    return new OutputCheck(tasks.length, true).problems(reading(tasks));
  }

  /** Puts each task in a process of its own. */
  private static Reading reading(TaskReport... tasks) {
    return new Reading(
        Stream.of(tasks).map(task -> new Snapshot(1, 0, 0, 0, List.of(task))).toList());
  }

  private static Map<String, Long> countWords() {
    Map<String, Long> counts = new HashMap<>();
    for (int position = 0; position < SENTENCES; position++) {
      for (String word : Sentences.at(position).split(" ", -1)) {
        counts.merge(word, 1L, Long::sum);
      }
    }
    return counts;
  }

  private static Source sentenceSource() {
    return source(LongStream.range(0, SENTENCES).toArray());
  }

  private static Source source(long... numbers) {
    return new Source(total(numbers), total(numbers), 0, true);
  }

  private static Numbers sink(long... numbers) {
    return new Numbers(total(numbers), new Histogram(3));
  }

  private static Total total(long... numbers) {
    Tally tally = new Tally();
    LongStream.of(numbers).forEach(tally::add);
    return tally.total();
  }
}
