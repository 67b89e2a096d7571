package dev.gale.nimbus.logs;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.bridge.logs.LogFile;
import dev.gale.bridge.logs.LogFolder;
import dev.gale.bridge.logs.LogName;
import dev.gale.bridge.logs.LogQuery;
import dev.gale.bridge.logs.LogQuery.Level;
import dev.gale.secrets.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogTest {
  private static final Instant START = Instant.parse("2020-03-01T10:00:00Z");
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss,SSSxxx").withZone(ZoneOffset.ofHours(2));

  @TempDir Path folder;
  private final List<String> warnings = new ArrayList<>();

  private static long at(int second) {
    return START.plusSeconds(second).toEpochMilli();
  }

  private static String line(int second, String level, String logger, String message) {
    return "%s %-5s [bolt[2-2]] %s: %s\n"
        .formatted(TIME.format(START.plusSeconds(second)), level, logger, message);
  }

  private static String info(int second) {
    return line(second, "INFO", "a.Bolt", "n" + second);
  }

  private Path file(String end) {
    return folder.resolve("words-1-2-worker-" + end);
  }

  private void append(String end, String... lines) throws IOException {
    Files.writeString(file(end), String.join("", lines), CREATE, APPEND);
  }

  private Log log() {
    return Log.of(
        new LogFolder(folder).list(name -> name.isOf("words-1-2"), warnings::add),
        Secrets.of(Map.of("db.password", "hunter2")),
        warnings::add);
  }

  private static List<String> messages(Log log, LogQuery query) {
    List<String> messages = new ArrayList<>();
    log.read(query, entry -> messages.add(entry.message()));
    return messages;
  }

  private List<String> last(int count) {
    List<String> messages = new ArrayList<>();
    log().readLast(LogQuery.ALL, count, entry -> messages.add(entry.message()));
    return messages;
  }

  private static LogQuery search(String text) {
    return new LogQuery(0, Long.MAX_VALUE, Level.TRACE, text);
  }

  @Test
  void aLinkIsNotFollowed() throws IOException {
    Path other = Files.writeString(folder.resolve("private"), info(2));
    append("6700.log", info(1));
    Files.createSymbolicLink(file("6701.log"), other);
    assertThat(messages(log(), LogQuery.ALL)).containsExactly("n1");

    LogFile listed = new LogFolder(folder).list(name -> true, warnings::add).get(0);
    Files.delete(file("6700.log"));
    Files.createSymbolicLink(file("6700.log"), other);
    assertThatThrownBy(() -> listed.content().open()).isInstanceOf(IOException.class);
  }

  @Test
  void workersAndTheirRolledFilesAreMergedByTimeWhateverTheirZone() throws IOException {
    append("6700.log.1", info(1));
    append("6700.log.2", info(3));
    append("6700.log", info(5));
    append("6701.log", "2020-03-01 05:00:02,000-05:00 INFO  [t] a.Bolt: n2\n", info(4));
    append("6701.out", "native\n");
    Files.writeString(folder.resolve("words-1-3-worker-6700.log"), info(0));

    assertThat(messages(log(), LogQuery.ALL))
        .containsExactly("n1", "n2", "n3", "n4", "n5", "native");
    assertThat(messages(log(), LogQuery.ALL.between(at(2), at(3)))).containsExactly("n2", "n3");
    assertThat(last(4)).containsExactly("n3", "n4", "n5", "native");
    assertThat(last(0)).isEmpty();
    Page first = log().first(LogQuery.ALL, new Page.Limit(2, 1000));
    assertThat(first.entries()).map(LogEntry::worker).containsExactly("6700", "6701");
    assertThat(first.hasMore()).isTrue();
  }

  @Test
  void searchAndLevelKeepAStackTraceTogether() throws IOException {
    String logged = "failed\na.Oops\n\tat a.Store.put\nCaused by: a.Timeout";
    append(
        "6700.log",
        line(1, "ERROR", "a.Bolt", logged),
        info(2),
        line(3, "INFO", "STDERR", "a.Printed"),
        line(3, "INFO", "STDERR", "\tat a.Store.get"),
        line(3, "INFO", "STDERR", "another line"));

    assertThat(messages(log(), search("A.STORE")))
        .containsExactly(logged, "a.Printed\n\tat a.Store.get");
    assertThat(messages(log(), new LogQuery(0, Long.MAX_VALUE, Level.WARN, "")))
        .containsExactly(logged);
  }

  @Test
  void aSecretIsNeitherShownNorFound() throws IOException {
    append("6700.out", "refused hunter2\n");

    assertThat(messages(log(), search("refused"))).containsExactly("refused *****");
    assertThat(last(1)).containsExactly("refused *****");
    assertThat(messages(log(), search("hunt"))).isEmpty();
  }

  @Test
  void tailIsExactAlsoWhenItIsTooLongToHold() throws IOException {
    append("6700.log", IntStream.range(0, 60_000).mapToObj(LogTest::info).collect(joining()));

    assertThat(last(2)).containsExactly("n59998", "n59999");
    assertThat(last(5_000)).hasSize(5_000).startsWith("n55000");
    assertThat(last(59_000)).hasSize(59_000).startsWith("n1000").endsWith("n59999");
  }

  @Test
  void anEndlessLineComesWholeInPieces() throws IOException {
    String endless = "é漢".repeat(LineReader.MAX_LINE_BYTES);
    append("6700.log", line(1, "INFO", "a.Bolt", endless));

    List<String> pieces = messages(log(), LogQuery.ALL);

    assertThat(pieces.stream().mapToInt(String::length).max().orElseThrow())
        .isLessThan(2 * LineReader.MAX_LINE_BYTES);
    assertThat(String.join("", pieces).replace("\n", "").equals(endless)).isTrue();
  }

  @Test
  void followerGivesEachLineOnceWhileFilesRollAndAreEmptied() throws IOException {
    LogFollower follower = new LogFollower();
    append("6700.log", info(1));
    append("6700.out", "a long line\n");
    assertThat(messages(follower.newIn(log()), LogQuery.ALL)).containsExactly("n1", "a long line");
    assertThat(messages(follower.newIn(log()), LogQuery.ALL)).isEmpty();

    append("6700.log", info(1), info(2));
    Files.move(file("6700.log"), file("6700.log.2"));
    append("6700.log", info(3));
    Files.writeString(file("6700.out"), "short\n");
    assertThat(messages(follower.newIn(log()), LogQuery.ALL))
        .containsExactly("n1", "n2", "n3", "short");

    Files.move(file("6700.log.2"), file("6700.log.1"));
    append("6700.log", info(4));
    assertThat(messages(follower.newIn(log()), LogQuery.ALL)).containsExactly("n4");
  }

  @Test
  void aFileThatRollsWhileItIsReadIsFoundAndOneThatIsGoneIsToldOf() throws IOException {
    append("6700.log", info(1));
    append("6701.log", info(2));
    Log listed = log();
    Files.move(file("6700.log"), file("6700.log.1"));
    append("6700.log", info(3));
    Files.delete(file("6701.log"));

    assertThat(messages(listed, LogQuery.ALL)).containsExactly("n1");
    assertThat(warnings).singleElement().asString().contains("log of worker 6701 is missing");
  }

  @Test
  void anErrorLeadsToTheLastEntryOfItsComponentAndWorker() throws IOException {
    append(
        "6700.log",
        line(1, "WARN", "dev.gale.console", "split crashed first"),
        line(2, "WARN", "dev.gale.console", "split crashed again"),
        line(3, "WARN", "dev.gale.console", "count crashed"),
        line(4, "ERROR", "a.Bolt", "split says so itself"),
        line(9, "WARN", "dev.gale.console", "split crashed later"));
    append("6701.log", line(5, "WARN", "dev.gale.console", "split crashed elsewhere"));

    assertThat(log().entryOfError(at(6), "split", "host:6700").map(LogEntry::message))
        .hasValue("split crashed again");
    assertThat(log().entryOfError(at(0), "split", "host:6700")).isEmpty();
  }

  @Test
  void aNameLeadsToItsLastRunAndToNoOtherTopology() throws IOException {
    List<String> ids = List.of("a ${b}-7-100", "a ${b}-3-200", "a %{b}-1-300", "a ${b}-2-1-400");
    for (int i = 0; i < ids.size(); i++) {
      Path file = Files.createFile(folder.resolve(LogName.stemOf(ids.get(i), 6700) + ".log"));
      Files.setLastModifiedTime(file, FileTime.fromMillis(at(i)));
    }
    LogFolder logs = new LogFolder(folder);

    assertThat(LoggedRun.idsOf("a ${b}", logs, warnings::add))
        .containsExactly(ids.get(1), ids.get(0));
    assertThat(LoggedRun.idsOf(ids.get(0), logs, warnings::add)).containsExactly(ids.get(0));
    assertThat(LoggedRun.find("a", null, logs, warnings::add)).isEmpty();
  }
}
