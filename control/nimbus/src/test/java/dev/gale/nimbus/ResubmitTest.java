package dev.gale.nimbus;

import static dev.gale.plan.Fixtures.after;
import static dev.gale.plan.Fixtures.wordCount;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.serializers.EnumNameSerializer;
import dev.gale.bridge.ClassPath;
import dev.gale.bridge.RefusedException;
import dev.gale.bridge.cluster.Hosting;
import dev.gale.bridge.state.Notes;
import dev.gale.bridge.state.Restore;
import dev.gale.nimbus.calls.GaleCall;
import dev.gale.nimbus.jars.StoredJars;
import dev.gale.nimbus.lifecycle.Launcher;
import dev.gale.nimbus.lifecycle.Lifecycle;
import dev.gale.nimbus.lifecycle.ScheduledOperations;
import dev.gale.nimbus.topologies.RunningTopology;
import dev.gale.nimbus.topologies.Topologies;
import dev.gale.store.Document;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.RebalanceOptions;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseStatefulBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a submit starts from when an earlier run of its name has left state. */
class ResubmitTest {
  private final FakeCluster cluster = new FakeCluster();
  private final GaleNimbus nimbus = cluster.newNimbus();

  private static final class Keeper extends BaseStatefulBolt<KeyValueState<String, Long>> {
    @Override
    public void initState(KeyValueState<String, Long> state) {}

    @Override
    public void execute(Tuple input) {}
  }

  @BeforeEach
  void submitAtFirst() throws Exception {
    cluster.hosting = Hosting.SESSION;
    submit("{}", stateful("words", 2));
    assertThat(start()).isNull();
  }

  @AfterEach
  void stop() {
    nimbus.close();
  }

  @Test
  void goesOnFromTheLastCheckpointUnderTheSameId() throws Exception {
    cluster.checkpoint();
    String last = cluster.checkpoint();
    kill();

    submit("{}", stateful("words", 2));

    assertThat(start()).isEqualTo(new Restore(last, Set.of()));
    assertThat(ids()).containsOnly(ids().get(0));
    assertThat(cluster.last().control.active()).isTrue();
  }

  @Test
  void goesOnFromTheJobThatARebalanceStarted() throws Exception {
    cluster.checkpoint();
    RebalanceOptions now = new RebalanceOptions();
    now.set_wait_secs(0);
    nimbus.rebalance("a", now);
    nimbus.awaitPending();
    String last = cluster.checkpoint();
    kill();

    submit("{}", stateful("words", 2));

    assertThat(start()).isEqualTo(new Restore(last, Set.of()));
  }

  @Test
  void runWithNoCheckpointHandsOnWhatItStartedFrom() throws Exception {
    String first = cluster.checkpoint();
    kill();
    submit("{\"gale.drop.state\": [\"keep\"]}", stateful("words", 3));
    kill();

    submit("{}", stateful("words", 3));

    assertThat(start()).isEqualTo(new Restore(first, Set.of("keep")));
  }

  @Test
  void stateThatWasLeftBehindOnPurposeDoesNotComeBack() throws Exception {
    cluster.checkpoint();
    kill();
    submit("{\"gale.start.empty\": true}", stateful("words", 3));
    assertThat(start()).isNull();
    assertThat(ids()).doesNotHaveDuplicates();
    kill();

    submit("{}", stateful("words", 3));

    assertThat(start()).isNull();
  }

  @Test
  void changeThatTheStateDoesNotFitIsRefused() throws Exception {
    String last = cluster.checkpoint();
    kill();

    assertRefused(stateful("words", 3), "misrouted", "--drop-state keep");
    assertRefused(wordCount(), "orphaned", "--drop-state keep");
    assertRefused(stateful("lines", 2), "the tuples of words", "--from-savepoint '" + last + "'");
  }

  private enum Kind {
    SALE,
    CLICK,
    VIEW;

    static {
      if (Kind.class.getName() != null) {
        throw new AssertionError("Nimbus has run the topology's code");
      }
    }
  }

  @Retention(RetentionPolicy.RUNTIME)
  private @interface Of {
    Kind value();
  }

  /** A level down, where JUnit reads no annotations. */
  private static final class Annotated {
    @Of(Kind.SALE)
    record Sum(int total) {}
  }

  @DefaultSerializer(EnumNameSerializer.class)
  private enum ByName {
    VIEW,
    CLICK
  }

  private void noteOfTheState(String kind, Class<?> type, String... parts) {
    byte[] note = Document.encode(Map.of(kind, Map.of(type.getName(), List.of(parts))));
    cluster.notes = new Notes(Map.of("keep", Map.of("classes of task 1", new String(note, UTF_8))));
  }

  @Test
  void upgradeWhoseClassesWouldMisreadTheStateStopsNothing() {
    String upgrade = "{\"gale.upgrade\": \"a\"}";
    noteOfTheState("enums", Kind.class, "CLICK", "VIEW");
    assertThatThrownBy(() -> submit(upgrade, stateful("words", 2)))
        .isInstanceOf(InvalidTopologyException.class)
        .hasMessageContainingAll(
            "$Kind", "[CLICK, VIEW]", "[SALE, CLICK, VIEW]", "--drop-state keep");

    noteOfTheState("records", Annotated.Sum.class, "count int", "total int");
    assertThatThrownBy(() -> submit(upgrade, stateful("words", 2)))
        .hasMessageContainingAll("$Sum", "[count int, total int]", "[total int]");

    assertThat(cluster.jobs).hasSize(1);
    assertThat(cluster.last().control.active()).isTrue();
  }

  @Test
  void classesThatWouldMisreadTheStateNeedItDroppedOrASerializer() throws Exception {
    String last = cluster.checkpoint();
    kill();
    noteOfTheState("enums", Kind.class, "CLICK", "VIEW");

    for (String conf : List.of("{}", "{\"gale.from.savepoint\": \"" + last + "\"}")) {
      assertThatThrownBy(() -> submit(conf, stateful("words", 2))).hasMessageContaining("misread");
    }
    assertThat(cluster.jobs()).isEmpty();

    String serializer = "{\"topology.kryo.register\": [{\"%s\": \"%s\"}]}";
    submit(
        serializer.formatted(Kind.class.getName(), EnumNameSerializer.class.getName()),
        stateful("words", 2));
    kill();
    submit("{\"gale.drop.state\": [\"keep\"]}", stateful("words", 2));
    assertThat(start()).isEqualTo(new Restore(last, Set.of("keep")));
  }

  @Test
  void enumThatNamesItsSerializerMayMove() throws Exception {
    String last = cluster.checkpoint();
    kill();
    noteOfTheState("enums", ByName.class, "CLICK", "VIEW");

    submit("{}", stateful("words", 2));

    assertThat(start()).isEqualTo(new Restore(last, Set.of()));
  }

  @Test
  void enumMayHaveGrownAtItsEnd() throws Exception {
    String last = cluster.checkpoint();
    kill();
    noteOfTheState("enums", Kind.class, "SALE", "CLICK");

    submit("{}", stateful("words", 2));

    assertThat(start()).isEqualTo(new Restore(last, Set.of()));
  }

  @Test
  void stateFromBeforeARunWithoutStateIsRefused() throws Exception {
    String stale = cluster.checkpoint();
    kill();
    submit("{\"gale.start.empty\": true}", wordCount());
    kill();
    submit("{}", wordCount());
    kill();

    assertRefused(stateful("words", 2), "no record", "--from-savepoint '" + stale + "'");
  }

  @Test
  void laterCheckpointOfAnotherJobIsRefused() throws Exception {
    String own = cluster.checkpoint();
    kill();
    cluster.checkpoints.put("/a/embedded/chk-1", cluster.checkpoints.get(own));

    assertRefused(stateful("words", 2), own, "/a/embedded/chk-1");
  }

  @Test
  void checkpointsThatCannotBeSeenAreRefused() throws Exception {
    kill();
    cluster.showsCheckpoints = false;

    assertRefused(stateful("words", 2), "cannot be seen");

    cluster.storage().files.clear(); // As for a client on another machine.

    assertRefused(stateful("words", 2), "cannot be seen");
  }

  @Test
  void uptimeCountsFromTheResubmit() throws Exception {
    cluster.checkpoint();
    kill();
    Instant before = Instant.now().truncatedTo(ChronoUnit.MILLIS);

    submit("{}", stateful("words", 2));

    assertThat(nimbus.topologies().byName("a").startedAt()).isAfterOrEqualTo(before);
  }

  @Test
  void stateOfAnotherOwnerIsRefused() throws Exception {
    cluster.checkpoint();
    kill();
    cluster
        .storage()
        .files
        .replaceAll(
            (path, json) ->
                new String(json, UTF_8)
                    .replaceFirst("\"owner\":\"[^\"]*", "\"owner\":\"ann")
                    .getBytes(UTF_8));

    assertRefused(stateful("words", 2), "belonged to ann");
  }

  @Test
  void embeddedRunStartsEmpty() throws Exception {
    String last = cluster.checkpoint();
    kill();
    cluster.hosting = Hosting.EMBEDDED;

    submit("{}", stateful("words", 2));

    assertThat(start()).isNull();
    assertThat(nimbus.getTopologySummaryByName("a").get_sched_status()).contains(last);
  }

  @Test
  void killThatIsAdoptedLateLeavesTheNextRunItsJars() throws Exception {
    cluster.checkpoint();
    cluster.last().control = cluster.last().control.killedAt(Instant.EPOCH);
    RunningTopology seen = nimbus.topologies().byName("a");
    assertThat(seen.killAt()).isPresent();
    submit("{}", stateful("words", 2));
    assertThat(ids()).containsExactly(seen.id(), seen.id());

    ScheduledOperations operations = new ScheduledOperations();
    Launcher launcher = new Launcher(cluster, ClassPath.INHERITED);
    new Lifecycle(Topologies.on(cluster), launcher, nimbus.blobUse(), operations).adoptKill(seen);
    operations.await();

    assertThat(cluster.jobs()).containsExactly(cluster.last());
    assertThat(new StoredJars(cluster.storage()).fetch(seen.id())).isPresent();
  }

  @ParameterizedTest
  @ValueSource(strings = {"saved", "./saved", "~/saved", "file:saved", ""})
  void relativeSavepointPathIsRefusedAndStopsNothing(String path) throws Exception {
    assertThatThrownBy(() -> nimbus.savepoint("a", path))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("relative path");
    assertThatThrownBy(
            () ->
                GaleCall.send(
                    nimbus, GaleCall.Kind.KILL_WITH_SAVEPOINT, "a", Map.of("directory", path)))
        .hasMessageContaining("relative path");
    assertThatThrownBy(() -> submit("{\"gale.from.savepoint\": \"" + path + "\"}", wordCount()))
        .hasMessageContaining("relative path");
    assertThat(cluster.last().control.active()).isTrue();
  }

  private static StormTopology stateful(String spout, int tasks) {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout(spout, new TestWordSpout());
    builder.setBolt("keep", new Keeper(), tasks).fieldsGrouping(spout, new Fields("word"));
    return builder.createTopology();
  }

  private void submit(String conf, StormTopology topology) throws Exception {
    nimbus.submitTopology("a", "", conf, topology);
  }

  private void kill() throws Exception {
    nimbus.killTopologyWithOpts("a", after(0));
    nimbus.awaitPending();
  }

  private Restore start() {
    return cluster.last().deployment().checkpointing().restore();
  }

  private List<String> ids() {
    return cluster.jobs.stream().map(job -> job.deployment().id()).toList();
  }

  private void assertRefused(StormTopology topology, String... words) {
    assertThatThrownBy(() -> submit("{}", topology))
        .isInstanceOf(InvalidTopologyException.class)
        .hasMessageContainingAll(words)
        .hasMessageContainingAll("--from-savepoint", "--start-empty");
    assertThat(cluster.jobs()).isEmpty();
  }
}
