package dev.gale.formats;

import static dev.gale.formats.Gale.eventually;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** A topology of the {@link Fixture}, with the test's end of the files that it reads and writes. */
record Topology(String name, String id) {
  static final Path DESK = Fixture.ROOT.resolve("desk");

  static final Topology ENDED = new Topology("ended", "ended-645360863-1798915203");
  static final Topology COUNTS = new Topology("counts", "counts-1174862303-1798915209");
  static final Topology MOVING = new Topology("moving", "moving-1065952434-1798915214");
  static final Topology PAUSED = new Topology("paused", "paused-1198454069-1798915217");
  static final Topology DYING = new Topology("dying", "dying-118610619-1798915219");

  List<String> notes() throws IOException {
    Path file = DESK.resolve(name + ".notes");
    return Files.exists(file) ? Files.readAllLines(file) : List.of();
  }

  void forgetNotes() throws IOException {
    Files.delete(DESK.resolve(name + ".notes"));
  }

  void awaitNotes(String... lines) {
    eventually(() -> assertThat(notes()).as(name).contains(lines));
  }

  void awaitOpen(String mood) {
    awaitNotes("opened as " + id + " with mood " + mood);
  }

  void send(String word) throws IOException {
    Path whole = Files.writeString(DESK.resolve(name + ".next"), word);
    Files.move(whole, DESK.resolve(name + ".inbox"), ATOMIC_MOVE);
  }

  /** Each stateful one was fed word-1 to word-8000, then apple, pear, apple, fig, pear, apple. */
  void assertGoesOnWithItsState() throws IOException {
    assertRestored("apple=3", "pear=2", "fig=1");
    send("fig");
    awaitNotes("counted fig=2", "window 8007 [fig, pear, apple, fig]", "acked fig");
  }

  /** These counts, those of the numbered words, and no others. */
  void assertRestored(String... fruit) {
    Set<String> expected = new HashSet<>(List.of(fruit));
    IntStream.rangeClosed(1, 8000).forEach(n -> expected.add("word-" + n + "=1"));
    eventually(
        () ->
            assertThat(
                    notes().stream()
                        .filter(line -> line.startsWith("restored "))
                        .map(line -> line.substring("restored ".length()))
                        .collect(toSet()))
                .as(name)
                .isEqualTo(expected));
  }
}
