package dev.gale.faults.check;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The checker must fail on each kind of wrong journal. Trees have the steps a and b. */
class AuditTest {
  private static final String BOTH_STEPS = "step s/0 0 a; step s/0 0 b; ";
  private static final String COUNTED_AND_ACKED =
      "restored b; " + BOTH_STEPS + "holds 0 1*1; ack s/0 0 0; ";

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        BOTH_STEPS + "| Message 0 is lost",
        BOTH_STEPS + "fail s/0 0 0 | Message 0 is lost",
        "step s/1 1 a; step s/1 1 b; ack s/1 1 0 | Message 0 is lost",
        "step s/0 0 a; ack s/0 0 0; step s/0 0 b | was acked before [b]",
        "step s/0 0 a; step s/1 0 b; ack s/1 0 0 | was acked before [a]",
        BOTH_STEPS + "ack t/0 0 0 | was acked before [a, b]",
        BOTH_STEPS + "refuse s/0 0; ack s/0 0 0 | although a bolt failed it",
        BOTH_STEPS + "fail s/0 0 0; ack s/0 0 0 | second outcome, ack",
        BOTH_STEPS + "ack s/0 0 0; fail s/0 0 0 | second outcome, fail",
        BOTH_STEPS + "ack s/0 0 0; ack s/0 0 0 | second outcome, ack"
      })
  void rejectsWrongOutcomes(String entries, String complaint) throws IOException {
    write("life", entries);

    assertThatThrownBy(() -> audit(false).catchUp().requireDone(1)).hasMessageContaining(complaint);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        COUNTED_AND_ACKED + "holds 0 2*1 | as 2*1",
        BOTH_STEPS + "ack s/0 0 0 | No task has shown its state",
        "holds 0 1*1; restored b; ack s/0 0 0 | was acked before [a, b]",
        COUNTED_AND_ACKED + "step t/0 0 a; ack t/0 0 0 | was acked before [b]"
      })
  void rejectsWrongState(String entries, String complaint) throws IOException {
    write("life", entries);

    assertThatThrownBy(() -> audit(true).catchUp().requireDone(1)).hasMessageContaining(complaint);
  }

  @Test
  void rejectsRestoreThatLacksAnAckedMessageEvenIfItIsReplayed() throws IOException {
    write("old", COUNTED_AND_ACKED);
    write("new", "restored b; holds 0 1*1");

    assertThatThrownBy(() -> audit(true).catchUp()).hasMessageContaining("as 0*1");
  }

  @Test
  void acceptsReplayThatRestoredStateHoldsAndIgnoresReplacedTask() throws IOException {
    write("old", COUNTED_AND_ACKED);
    write("new", "holds 0 1*1; restored b; ack t/0 0 0");
    write("old", "holds 0 2*1");
    Audit audit = audit(true).catchUp();

    audit.requireDone(1);
    assertThat(audit.count("ack")).isEqualTo(2);
  }

  @Test
  void messageNeedsNoAckOnceEveryTaskIsRestoredWithIt() throws IOException {
    write("old-a", "restored a");
    write("old-b", "restored b; " + BOTH_STEPS + "holds 0 1*1");
    write("new-a", "holds 0 1*1; restored a");
    Audit audit = audit(true);
    assertThat(audit.catchUp().firstUnacked()).isZero();

    write("new-b", "holds 0 1*1; restored b");
    assertThat(audit.catchUp().firstUnacked()).isEqualTo(1);
  }

  @Test
  void countsDuplicatesThatNoBoltAskedFor() throws IOException {
    write("life", "step s/0 0 b; step s/1 0 b; step s/2 1 b; refuse s/2 1; step s/3 1 b");
    Audit audit = audit(false).catchUp();

    assertThat(audit.takeFigures().duplicates()).isEqualTo(1);
    assertThat(audit.takeFigures().duplicates()).isZero();
  }

  @Test
  void countsFailsThatNoBoltAskedFor() throws IOException {
    write("life", "refuse s/0 0; fail s/0 0 0; step s/1 1 a; fail s/1 1 0");

    assertThat(audit(false).catchUp().unaskedFails()).isEqualTo(1);
  }

  @Test
  void pauseIsThatOfThePartitionWhichWaitedLongest() throws IOException {
    write("life", BOTH_STEPS + "ack s/0 0 0");
    write("life", "step s/1 1 a; step s/1 1 b; step s/2 2 a; step s/2 2 b");
    append("\n400 7 life ack s/1 1 1;\n\n900 7 life ack s/2 2 0;\n");

    assertThat(audit(false).catchUp().takeFigures().pause()).isEqualTo(Duration.ofMillis(900));
  }

  @Test
  void skipsTornEntryAndWaitsForUnfinishedOne() throws IOException {
    append("\n0 7 life ack s/0 0");
    write("life", BOTH_STEPS);
    append("\n0 7 life ack s/0");
    Audit audit = audit(false);
    assertThat(audit.catchUp().firstUnacked()).isZero();

    append(" 0 0;\n");
    assertThat(audit.catchUp().firstUnacked()).isEqualTo(1);
  }

  private Audit audit(boolean hasState) {
    return new Audit(folder.resolve("journal"), List.of("a", "b"), hasState, 1);
  }

  private void write(String life, String entries) throws IOException {
    for (String entry : entries.split(";", -1)) {
      if (!entry.isBlank()) {
        append("\n0 7 " + life + " " + entry.strip() + ";\n");
      }
    }
  }

  private void append(String text) throws IOException {
    Files.writeString(folder.resolve("journal"), text, CREATE, APPEND);
  }
}
