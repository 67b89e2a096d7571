package dev.gale.compare;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.gale.bridge.client.Comparison.Finding;
import dev.gale.bridge.client.Comparison.Verdict;
import dev.gale.compare.replay.Event;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The tuples of one stream in three runs: on Storm, on Storm again, and on Gale. Gale is held to
 * all that Storm's two runs agree on.
 *
 * @param isTimed whether two runs on Storm may agree by chance, since a clock cuts the input
 */
record Rows(List<String> fields, List<List<Event>> runs, boolean isTimed) {
  private static final int EXAMPLES = 3;

  /** Of so many tuples, half or twice is no chance. */
  private static final int MANY = 20;

  /** As multisets. */
  Finding compareValues(String component, String subject) {
    int least = Math.min(runs.get(0).size(), runs.get(1).size());
    int most = Math.max(runs.get(0).size(), runs.get(1).size());
    int onGale = runs.get(2).size();
    boolean isFarOff = !isTimed && least >= MANY && (onGale < least / 2 || onGale > 2 * most);
    if (isFarOff || (least > 0 && onGale == 0)) {
      return finding(component, subject, Verdict.DIFFERS, "", valueExamples(indexes().toList()));
    }
    if (least != most) {
      return finding(component, subject, Verdict.VARIES, "the number varies on Storm", List.of());
    }
    List<Integer> steady = steadyFields();
    // Two fields may each have steady values, which a race pairs up differently.
    List<List<Integer>> views =
        agree(steady, 0, 1) ? List.of(steady) : steady.stream().map(List::of).toList();
    Optional<List<Integer>> differing =
        views.stream().filter(view -> !agree(view, 0, 2)).findFirst();
    if (differing.isPresent()) {
      return difference(component, subject, valueExamples(differing.get()));
    }
    if (steady.size() < fields.size()) {
      String varying =
          indexes().filter(i -> !steady.contains(i)).map(fields::get).collect(joining("', '"));
      return finding(
          component, subject, Verdict.VARIES, "'" + varying + "' varies on Storm", List.of());
    }
    return views.size() > 1
        ? finding(component, subject, Verdict.VARIES, "Storm pairs the fields by chance", List.of())
        : finding(component, subject, Verdict.SAME, "", List.of());
  }

  /** Storm keeps the order from one task to another, and a key has one receiver. */
  Finding compareOrder(String component, String subject, List<String> key) {
    List<Integer> steady = steadyFields();
    List<Integer> keyIndexes = key.stream().map(fields::indexOf).toList();
    // Where Storm has one sender for each key, it is of no matter which task that is on Gale.
    boolean bySender =
        sequences(runs.get(0), keyIndexes, true, steady).size()
            > sequences(runs.get(0), keyIndexes, false, steady).size();
    List<Map<String, List<String>>> byKey =
        runs.stream().map(events -> sequences(events, keyIndexes, bySender, steady)).toList();
    if (!byKey.get(0).equals(byKey.get(1))) {
      return finding(
          component, subject, Verdict.VARIES, "Storm's own order is by chance", List.of());
    }
    List<String> examples =
        Stream.concat(byKey.get(0).keySet().stream(), byKey.get(2).keySet().stream())
            .distinct()
            .flatMap(
                each ->
                    firstMismatch(
                        byKey.get(0).getOrDefault(each, List.of()),
                        byKey.get(2).getOrDefault(each, List.of()))
                        .map(mismatch -> each + ", " + mismatch)
                        .stream())
            .limit(EXAMPLES)
            .toList();
    return examples.isEmpty()
        ? finding(component, subject, Verdict.SAME, "", examples)
        : difference(component, subject, examples);
  }

  private Map<String, List<String>> sequences(
      List<Event> events, List<Integer> key, boolean bySender, List<Integer> shown) {
    Map<String, List<String>> byKey = new LinkedHashMap<>();
    for (Event event : events) {
      byKey
          .computeIfAbsent(
              "key " + text(event, key) + (bySender ? " from task " + event.sourceTask() : ""),
              unused -> new ArrayList<>())
          .add(text(event, shown));
    }
    return byKey;
  }

  private static Optional<String> firstMismatch(List<String> storm, List<String> gale) {
    int at = Arrays.mismatch(storm.toArray(), gale.toArray());
    return at < 0
        ? Optional.empty()
        : Optional.of(
            "tuple %d: %s on Storm, %s on Gale"
                .formatted(
                    at + 1,
                    at < storm.size() ? storm.get(at) : "none",
                    at < gale.size() ? gale.get(at) : "none"));
  }

  private List<String> valueExamples(List<Integer> view) {
    Map<String, Long> storm = counts(0, view);
    Map<String, Long> gale = counts(2, view);
    return Stream.of(storm, gale)
        .flatMap(
            side ->
                side.keySet().stream()
                    .filter(row -> !Objects.equals(storm.get(row), gale.get(row)))
                    .limit(EXAMPLES))
        .distinct()
        .map(
            row ->
                "%d on Storm, %d on Gale: %s"
                    .formatted(storm.getOrDefault(row, 0L), gale.getOrDefault(row, 0L), row))
        .toList();
  }

  private List<Integer> steadyFields() {
    return indexes().filter(i -> agree(List.of(i), 0, 1)).toList();
  }

  private Stream<Integer> indexes() {
    return IntStream.range(0, fields.size()).boxed();
  }

  private boolean agree(List<Integer> view, int run, int other) {
    return counts(run, view).equals(counts(other, view));
  }

  private Map<String, Long> counts(int run, List<Integer> view) {
    return runs.get(run).stream()
        .collect(groupingBy(event -> text(event, view), LinkedHashMap::new, counting()));
  }

  private String text(Event event, List<Integer> view) {
    List<String> values = event.values();
    return view.stream()
        .map(i -> fields.get(i) + "=" + (i < values.size() ? values.get(i) : "(missing)"))
        .collect(joining(", ", "(", ")"));
  }

  private Finding difference(String component, String subject, List<String> examples) {
    return isTimed
        ? finding(component, subject, Verdict.VARIES, "it depends on ticks or windows", examples)
        : finding(component, subject, Verdict.DIFFERS, "", examples);
  }

  private Finding finding(
      String component, String subject, Verdict verdict, String why, List<String> examples) {
    boolean isEmpty = runs.stream().allMatch(List::isEmpty);
    return new Finding(
        component,
        subject,
        isEmpty ? Verdict.EMPTY : verdict,
        runs.get(0).size(),
        runs.get(2).size(),
        why,
        examples);
  }
}
