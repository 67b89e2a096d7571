package dev.gale.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.acme.audit.Audited;
import com.acme.audit.Culprit;
import com.acme.audit.Misdeed;
import dev.gale.bench.process.Await;
import dev.gale.faults.check.Audit;
import dev.gale.faults.check.Entry;
import dev.gale.faults.check.JournalReader;
import dev.gale.faults.cluster.ClusterProcess;
import dev.gale.faults.cluster.OnGale;
import dev.gale.faults.cluster.Workload;
import dev.gale.support.Build;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.storm.generated.ErrorInfo;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.NimbusClient;

/** A topology beside the audited ones that misbehaves, and must be the only one to pay for it. */
final class BadNeighbour {
  /** Eight times the first delay before a restart. */
  private static final Duration LONG_BACK_OFF = Duration.ofSeconds(2);

  /** The delay passes that at the seventh restart in a row. */
  private static final int MAX_EXITS = 12;

  /** Five files of 50 MB, and 10 MB of what the JVM prints itself. */
  private static final long MAX_LOG_BYTES = 261L << 20;

  private final OnGale gale;
  private final Workload workload;
  private final Culprit culprit;
  private final JournalReader journal;
  private final List<Entry> entries = new ArrayList<>();

  /** What must stay the same in a healthy topology. */
  private record Calm(String topology, List<Long> workers, int prepares, long unaskedFails) {}

  private interface Cause {
    void bringAbout() throws Exception;
  }

  private BadNeighbour(OnGale gale, Workload workload, Culprit culprit) {
    this.gale = gale;
    this.workload = workload;
    this.culprit = culprit;
    journal = new JournalReader(culprit.journal().toPath());
  }

  /** Returns once it runs. */
  static BadNeighbour submit(OnGale gale, Workload workload) throws Exception {
    Culprit culprit = new Culprit(workload.topologies().get(0).folder());
    Files.writeString(culprit.journal().toPath(), "");
    gale.submit(culprit.commandLine());
    BadNeighbour neighbour = new BadNeighbour(gale, workload, culprit);
    neighbour.awaitEntry("prepare", 0);
    workload.awaitFlow();
    return neighbour;
  }

  /** Returns once it runs again, and the others have shown that they noticed nothing. */
  void inject(Fault fault) throws Exception {
    List<Calm> before = calm();
    switch (fault) {
      case NEIGHBOUR_LEAKS_HEAP -> restartsAfter(Misdeed.LEAK_HEAP, "Java heap space");
      case NEIGHBOUR_LEAKS_DIRECT_MEMORY ->
          restartsAfter(Misdeed.LEAK_DIRECT_MEMORY, "direct buffer memory");
      case NEIGHBOUR_CRASHES -> restartsAfter(Misdeed.CRASH, "crashed in native code: SIGSEGV");
      case NEIGHBOUR_FREEZES -> restartsAfter(() -> worker().signal("STOP"), "may be frozen");
      case NEIGHBOUR_EXITS -> exit();
      case NEIGHBOUR_LEAKS_THREADS ->
          restartsAfter(Misdeed.LEAK_THREADS, "threads, which looks like a leak");
      case NEIGHBOUR_LEAKS_DESCRIPTORS ->
          restartsAfter(
              Misdeed.LEAK_DESCRIPTORS, "open files and sockets, which looks like a leak");
      case NEIGHBOUR_KEEPS_EXITING -> exitUntilTheBackOffIsLong();
      case NEIGHBOUR_FLOODS_LOG -> floodLog();
      default -> throw new IllegalArgumentException(fault + " is not a neighbour's");
    }
    workload.awaitFlow();
    assertThat(calm()).as("the healthy topologies").isEqualTo(before);
  }

  /** Returns once none of its processes is left. */
  void kill() throws Exception {
    List<ClusterProcess> processes = processes();
    gale.expect(0, "kill", Culprit.NAME, "-w", "0");
    for (ClusterProcess process : processes) {
      process.awaitEnd();
    }
    Await.until(
        "the culprit to leave the list",
        Build.DEADLINE,
        () -> gale.list().stream().noneMatch(row -> row.get_name().equals(Culprit.NAME)));
  }

  private void exit() throws Exception {
    restartsAfter(Misdeed.EXIT, "called System.exit");
  }

  /** The delay is taken up to the next JVM's start, so a JVM that starts slowly adds nothing. */
  private void exitUntilTheBackOffIsLong() throws Exception {
    List<Duration> delays = new ArrayList<>();
    do {
      assertThat(delays).as("delays that should grow").hasSizeLessThan(MAX_EXITS);
      exit();
      delays.add(
          Duration.ofMillis(Long.parseLong(last("prepare").text(1)) - last("begin").millis()));
    } while (delays.get(delays.size() - 1).compareTo(LONG_BACK_OFF) < 0);
  }

  private void restartsAfter(Misdeed misdeed, String error) throws Exception {
    restartsAfter(() -> order(misdeed), error);
  }

  private void restartsAfter(Cause cause, String error) throws Exception {
    List<ClusterProcess> old = processes();
    int prepares = entries("prepare").size();
    long since = Instant.now().getEpochSecond();
    cause.bringAbout();
    awaitEntry("prepare", prepares);
    for (ClusterProcess process : old) {
      process.awaitEnd();
    }
    await()
        .atMost(Build.DEADLINE)
        .pollInSameThread()
        .untilAsserted(() -> assertThat(errorsSince(since)).anyMatch(it -> it.contains(error)));
  }

  private void floodLog() throws Exception {
    Entry life = last("prepare");
    Map<String, Long> healthyLogs = new TreeMap<>();
    for (Audited topology : workload.topologies()) {
      healthyLogs.putAll(logSizes(topology.name() + "-"));
    }
    int ends = entries("end").size();
    order(Misdeed.FLOOD_LOG);
    awaitEntry("end", ends);

    await()
        .atMost(Build.DEADLINE)
        .pollInSameThread()
        .untilAsserted(
            () ->
                assertThat(logSizes(life.text(2) + ".").values().stream().mapToLong(it -> it).sum())
                    .as("bytes that are kept of the flood")
                    .isBetween(MAX_LOG_BYTES / 2, MAX_LOG_BYTES));
    Map<String, Long> now = logSizes("");
    assertThat(healthyLogs)
        .isNotEmpty()
        .allSatisfy(
            (name, size) -> assertThat(now.get(name)).as(name).isGreaterThanOrEqualTo(size));
    assertThat(gale.expect(0, "logs", Audited.STATELESS)).isNotBlank().doesNotContain("flood...");
    assertThat(last("prepare")).as("a flood restarts nothing").isEqualTo(life);
  }

  private Map<String, Long> logSizes(String prefix) {
    Map<String, Long> sizes = new TreeMap<>();
    for (Path folder : gale.logs()) {
      for (File file : Objects.requireNonNull(folder.toFile().listFiles())) {
        if (file.getName().startsWith(prefix)) {
          sizes.put(file.toString(), file.length());
        }
      }
    }
    return sizes;
  }

  private List<String> errorsSince(long epochSecond) throws TException {
    try (NimbusClient nimbus = gale.connect()) {
      return nimbus.getClient().getTopologyInfoByName(Culprit.NAME).get_errors().values().stream()
          .flatMap(List::stream)
          .filter(error -> error.get_error_time_secs() >= epochSecond)
          .map(ErrorInfo::get_error)
          .toList();
    }
  }

  private List<Calm> calm() throws IOException {
    List<Calm> all = new ArrayList<>();
    for (Audited topology : workload.topologies()) {
      Audit audit = workload.audit(topology);
      all.add(
          new Calm(topology.name(), audit.workers(), audit.count("prepare"), audit.unaskedFails()));
    }
    return all;
  }

  private void order(Misdeed misdeed) throws IOException {
    Files.createFile(culprit.order(misdeed).toPath());
  }

  private ClusterProcess worker() throws IOException {
    return ClusterProcess.of(last("prepare").pid());
  }

  /** The worker, and the process that its bolt has started. */
  private List<ClusterProcess> processes() throws IOException {
    return List.of(worker(), ClusterProcess.of(last("prepare").number(0)));
  }

  private void awaitEntry(String kind, int before) throws IOException, InterruptedException {
    Await.until(
        "'" + kind + "' in the culprit", Build.DEADLINE, () -> entries(kind).size() > before);
  }

  private Entry last(String kind) throws IOException {
    List<Entry> all = entries(kind);
    return all.get(all.size() - 1);
  }

  private List<Entry> entries(String kind) throws IOException {
    entries.addAll(journal.readNew());
    return entries.stream().filter(entry -> entry.kind().equals(kind)).toList();
  }
}
