package dev.gale.process.parent;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@link WorkerProcessTest} has the rotation, which takes a real worker. */
class WorkerLogTest {
  /** Above any that Linux gives out. */
  private static final long NO_PROCESS = Integer.MAX_VALUE;

  private static final List<String> SECRETS = List.of("sésame 7");

  @TempDir Path logs;

  @Test
  void stormsPathLeadsToTheLog() throws IOException {
    WorkerLog log = new WorkerLog(logs, "words-1", 6700, SECRETS);
    log.recordPid(42);
    Files.writeString(logs.resolve("words-1-worker-6700.log"), "a line");

    assertThat(logs.resolve("workers-artifacts/words-1/6700/worker.log")).hasContent("a line");
    assertThat(logs.resolve("workers-artifacts/words-1/6700/worker.pid")).hasContent("42");
  }

  @Test
  void secretsAreOverwrittenWhereverTheyFallInTheOutput() throws IOException {
    WorkerLog log = new WorkerLog(logs, "words-1", 6700, SECRETS);
    Files.writeString(log.output(), ".".repeat((1 << 16) - 3) + "sésame 7\nOpen, sés");
    log.limitOutput();
    Files.writeString(log.output(), "ame 7!", APPEND);

    assertThat(log.lastOutput()).endsWith("...*****\nOpen, *****!");
    assertThat(Files.readString(log.output())).doesNotContain("ame");
  }

  @Test
  void endOfAJvmIsLoggedWithoutSecrets() throws IOException {
    assertThat(new WorkerLog(logs, "words-1", 6700, SECRETS).recordEnd("No sésame 7"))
        .isEqualTo("No *****");

    assertThat(Files.readString(logs.resolve("words-1-worker-6700.log")))
        .matches("[\\d-]+ [\\d:,]+[+-]\\d\\d:\\d\\d ERROR .*WorkerSupervisor: No \\*{5}\n");
  }

  @Test
  void folderOfAWorkerThatCouldNotStartGoesLikeAnyOther() throws IOException {
    new WorkerLog(logs, "failed", 6700, SECRETS).close();
    new WorkerLog(logs, "starting", 6700, SECRETS).limitOutput();

    new OldLogs(logs).delete(Instant.now().plus(Duration.ofDays(8)));

    assertThat(logs.resolve("workers-artifacts").toFile().list()).containsExactly("starting");
  }

  @Test
  void lastOutputIsOfThisJvmAloneAndMasksSecrets() throws IOException {
    Files.writeString(
        new WorkerLog(logs, "words-1", 6700, SECRETS).output(), "the earlier JVM's\n");
    WorkerLog log = new WorkerLog(logs, "words-1", 6700, SECRETS);
    assertThat(log.lastOutput()).isEmpty();

    Files.writeString(log.output(), "Bad flag -Ddb.password=hunter2\n", APPEND);

    assertThat(log.lastOutput()).isEqualTo("Bad flag -Ddb.password=*****");
  }

  @Test
  void floodOfOutputIsEmptiedUnderItsWriter() throws IOException {
    WorkerLog log = new WorkerLog(logs, "words-1", 6700, SECRETS);
    try (OutputStream jvm = Files.newOutputStream(log.output(), CREATE, APPEND)) {
      jvm.write(new byte[10 << 20]);
      log.limitOutput();
      assertThat(log.output()).hasSize(10 << 20);

      jvm.write(0);
      log.limitOutput();
      jvm.write("last words".getBytes(StandardCharsets.UTF_8));
    }

    assertThat(log.lastOutput()).matches("\\(Gale emptied this file.*\nlast words");
  }

  private Path worker(String topology, long pid, Instant lastWritten) throws IOException {
    new WorkerLog(logs, topology, 6700, SECRETS).recordPid(pid);
    Path file = Files.write(logs.resolve(topology + "-worker-6700.log"), new byte[100_000]);
    return Files.setLastModifiedTime(file, FileTime.from(lastWritten));
  }

  @Test
  void logsOfEndedWorkersGoAfterAWeekAndThoseOfLiveOnesStay() throws IOException {
    Instant now = Instant.now();
    Path ended = worker("ended", NO_PROCESS, now);
    Path live = worker("live", ProcessHandle.current().pid(), now);

    new OldLogs(logs).delete(now.plus(Duration.ofDays(6)));
    assertThat(ended).exists();
    new OldLogs(logs).delete(now.plus(Duration.ofDays(8)));

    assertThat(ended).doesNotExist();
    assertThat(logs.resolve("workers-artifacts/ended")).doesNotExist();
    assertThat(live).exists();
  }

  @Test
  void oldestLogsGoFirstWhenTogetherTheyAreTooLarge() throws IOException {
    Instant now = Instant.now();
    Path newer = worker("newer", NO_PROCESS, now.plusSeconds(7200));
    Path older = worker("older", NO_PROCESS, now.plusSeconds(3600));

    new OldLogs(logs, Duration.ofDays(7), 150_000).delete(now);

    assertThat(older).doesNotExist();
    assertThat(newer).exists();
  }
}
