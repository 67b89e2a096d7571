package dev.gale.faults.cluster;

import com.acme.audit.Audited;
import dev.gale.bench.process.Await;
import dev.gale.bench.process.BenchmarkException;
import dev.gale.faults.check.Audit;
import dev.gale.support.Build;
import dev.gale.support.Kafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.storm.generated.TopologySummary;
import org.awaitility.Awaitility;

/** The audited topologies on a cluster, under load. */
public final class Workload implements AutoCloseable {
  private final Cluster cluster;
  private final Kafka kafka;
  private final Map<Audited, Audit> audits;
  private final Feed feed;
  private final Copies copies;

  private Workload(Cluster cluster, Kafka kafka, Map<Audited, Audit> audits, Feed feed) {
    this.cluster = cluster;
    this.kafka = kafka;
    this.audits = audits;
    this.feed = feed;
    copies = new Copies(kafka);
  }

  /** Storm gets no stateful topology, since with no provider it keeps state in memory only. */
  public static Workload start(Cluster cluster, Kafka kafka, int messagesASecond, Path folder)
      throws Exception {
    kafka.createTopic(Audited.TOPIC);
    kafka.createTopic(Audited.COPIES);
    Map<Audited, Audit> audits = new LinkedHashMap<>();
    for (String name :
        cluster instanceof OnGale
            ? List.of(Audited.STATELESS, Audited.STATEFUL)
            : List.of(Audited.STATELESS)) {
      Audited topology = new Audited(kafka.address(), folder.toString(), name);
      Path journal = Files.createFile(topology.journal().toPath());
      audits.put(
          topology, new Audit(journal, topology.steps(), topology.hasState(), Audited.BLOCK));
      cluster.submit(topology);
    }
    return new Workload(cluster, kafka, audits, new Feed(kafka, messagesASecond));
  }

  public Cluster cluster() {
    return cluster;
  }

  public Kafka kafka() {
    return kafka;
  }

  /** The stateless one comes first. */
  public List<Audited> topologies() {
    return List.copyOf(audits.keySet());
  }

  /** Up to date with its journal. */
  public Audit audit(Audited topology) throws IOException {
    return audits.get(topology).catchUp();
  }

  /** Returns once messages that are not yet written have been acked, and all before them. */
  public void awaitFlow() throws Exception {
    requireDone(feed.written() + 50);
  }

  /** Stops the load, accounts for every message, and returns their number. */
  public int finish() throws Exception {
    int messages = feed.finish();
    requireDone(messages);
    return messages;
  }

  private void requireDone(int end) throws IOException, InterruptedException {
    for (Audited topology : topologies()) {
      try {
        Await.until("acks", Build.DEADLINE, () -> audit(topology).firstUnacked() >= end);
      } catch (BenchmarkException late) {
        System.err.println(topology.name() + ": " + late.getMessage());
      }
      audits.get(topology).requireDone(end);
      if (topology.hasState()) {
        copies.requireEachOnce(end);
      }
    }
  }

  /** Until the cluster lists each topology once, as active. */
  public void awaitActive() {
    List<String> names = topologies().stream().map(Audited::name).sorted().toList();
    askUntil(
        "active topologies",
        () -> {
          List<TopologySummary> listed =
              cluster.list().stream().filter(row -> names.contains(row.get_name())).toList();
          return listed.stream().allMatch(row -> row.get_status().equals("ACTIVE"))
              && listed.stream().map(TopologySummary::get_name).sorted().toList().equals(names);
        });
  }

  public void awaitWhole() {
    askUntil("a whole cluster", cluster::isWhole);
  }

  /** Seldom, as a question may start a JVM. */
  static void askUntil(String what, Callable<Boolean> question) {
    Awaitility.await(what)
        .atMost(Build.DEADLINE)
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofSeconds(1))
        .pollInSameThread()
        .until(question);
  }

  @Override
  public void close() {
    feed.close();
    copies.close();
  }
}
