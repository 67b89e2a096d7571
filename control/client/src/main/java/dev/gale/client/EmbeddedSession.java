package dev.gale.client;

import dev.gale.bridge.client.Session;
import dev.gale.bridge.cluster.Cluster;
import dev.gale.nimbus.GaleNimbus;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The topologies that run inside a {@code gale} command and end with it, LocalClusters' too. */
final class EmbeddedSession implements Session, LocalClusterHost {
  private static final Duration WAIT_FOR_ACKS = Duration.ofSeconds(2);

  /** Static, since the user's code builds a LocalCluster with no arguments. */
  private static volatile @Nullable EmbeddedSession current;

  private final Cluster flink;
  private final BiFunction<Cluster, Map<String, Object>, GaleNimbus> newNimbus;
  private final Runnable afterClose;
  private final List<GaleNimbus> nimbuses = new CopyOnWriteArrayList<>();

  private EmbeddedSession(
      Cluster flink,
      BiFunction<Cluster, Map<String, Object>, GaleNimbus> newNimbus,
      Runnable afterClose) {
    this.flink = flink;
    this.newNimbus = newNimbus;
    this.afterClose = afterClose;
  }

  /** {@code newNimbus} gives a LocalCluster its own, from its part of Flink and its config. */
  static EmbeddedSession begin(
      Cluster flink,
      BiFunction<Cluster, Map<String, Object>, GaleNimbus> newNimbus,
      Runnable afterClose) {
    EmbeddedSession session = new EmbeddedSession(flink, newNimbus, afterClose);
    current = session;
    return session;
  }

  static Optional<LocalClusterHost> current() {
    return Optional.ofNullable(current);
  }

  void include(GaleNimbus nimbus) {
    nimbuses.add(nimbus);
  }

  @Override
  public Instance open(Map<String, Object> clusterConf) {
    Cluster isolated = new IsolatedCluster(flink);
    GaleNimbus nimbus = newNimbus.apply(isolated, clusterConf);
    include(nimbus);
    return new Instance(nimbus, isolated::close);
  }

  @Override
  public Tally tally() {
    List<Tally> all = nimbuses.stream().map(GaleNimbus::tally).toList();
    return new Tally(
        all.stream().mapToInt(Tally::started).sum(), all.stream().mapToInt(Tally::failed).sum());
  }

  @Override
  public void awaitNoTopologies() throws InterruptedException {
    Tally before;
    do {
      before = tally();
      for (GaleNimbus nimbus : nimbuses) {
        nimbus.awaitNoTopologies();
      }
    } while (tally().started() != before.started());
  }

  @Override
  public void close() {
    try {
      nimbuses.forEach(nimbus -> nimbus.closeAfter(WAIT_FOR_ACKS));
    } finally {
      afterClose.run();
    }
  }
}
