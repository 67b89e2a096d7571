package dev.gale.nimbus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.bridge.ClassPath;
import dev.gale.bridge.cluster.Hosting;
import java.security.Principal;
import java.util.Map;
import java.util.Set;
import javax.security.auth.Subject;
import org.apache.storm.generated.RebalanceOptions;
import org.apache.storm.security.auth.ReqContext;
import org.apache.storm.security.auth.SingleUserPrincipal;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OwnerLimitsTest {
  private final FakeCluster cluster = new FakeCluster();
  private GaleNimbus nimbus;

  @BeforeEach
  void start() {
    cluster.hosting = Hosting.SESSION;
    limit(Map.of("*", Map.of("workers", 3), "bob", Map.of("workers", -1, "heap.mb", 2000)));
  }

  @AfterEach
  void stop() {
    ReqContext.reset();
    nimbus.close();
  }

  private void limit(Map<String, Object> limits) {
    if (nimbus != null) {
      nimbus.close();
    }
    Map<String, Object> conf =
        Utils.merge(Utils.readDefaultConfig(), Map.of("gale.owner.limits", limits));
    nimbus = new GaleNimbus(cluster, ClassPath.INHERITED, conf, Map.of());
  }

  private void submit(String owner, String name, String conf) throws Exception {
    Set<Principal> user = Set.of(new SingleUserPrincipal(owner));
    ReqContext.context().setSubject(new Subject(true, user, Set.of(), Set.of()));
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("words", new TestWordSpout(), 8);
    nimbus.submitTopology(name, "", conf, builder.createTopology());
  }

  private void rebalance(String name, int workers) throws Exception {
    RebalanceOptions options = new RebalanceOptions();
    options.set_wait_secs(0);
    options.set_num_workers(workers);
    nimbus.rebalance(name, options);
    nimbus.awaitPending();
  }

  @Test
  void workersOfOneOwnerCountTogether() throws Exception {
    submit("ann", "a", "{\"topology.workers\": 2}");
    submit("eve", "e", "{\"topology.workers\": 3}");

    assertThatThrownBy(() -> submit("ann", "b", "{\"topology.workers\": 2}"))
        .hasMessageContainingAll("needs 2 workers", "of ann have 2", "allows them 3");
    submit("ann", "b", "{}");
    assertThatThrownBy(() -> rebalance("a", 3)).hasMessageContaining("of ann have 1");
  }

  @Test
  void aTopologyCannotLiftItsOwnLimit() {
    String conf = "{\"topology.workers\": 4, \"gale.owner.limits\": {\"ann\": {\"workers\": 9}}}";

    assertThatThrownBy(() -> submit("ann", "a", conf)).hasMessageContaining("allows them 3");
  }

  @Test
  void heapIsCountedAsTheWorkersGetIt() throws Exception {
    submit("bob", "a", "{\"gale.worker.heap.fixed\": false}");
    assertThat(cluster.last().deployment().setup().jvm().isHeapNamed()).isTrue();

    assertThatThrownBy(() -> submit("bob", "b", "{\"topology.worker.childopts\": \"-Xmx1300m\"}"))
        .hasMessageContainingAll("1300 MB of heap", "have 768", "2000");
    submit("bob", "b", "{\"topology.workers\": 4, \"topology.worker.childopts\": \"-Xmx300m\"}");
  }

  @Test
  void anOwnerOverALoweredLimitMayShrinkButNotGrow() throws Exception {
    submit("ann", "a", "{\"topology.workers\": 3}");
    limit(Map.of("ann", Map.of("workers", 1)));

    rebalance("a", 2);

    assertThat(nimbus.getTopologySummaryByName("a").get_num_workers()).isEqualTo(2);
    assertThatThrownBy(() -> rebalance("a", 3)).hasMessageContaining("allows them 1");
  }
}
