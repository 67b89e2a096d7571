package dev.gale.conformance.nimbus;

import static dev.gale.conformance.kit.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.conformance.kit.Bolts;
import dev.gale.conformance.kit.Call;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Gate;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.RunningTopology;
import dev.gale.conformance.kit.ScriptedSpout;
import dev.gale.conformance.kit.Spouts;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.generated.AlreadyAliveException;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.Test;

class SubmitTest extends ConformanceTest {

  private void assertInvalid(String culprit) throws Exception {
    String name = freshName();
    // StormSubmitter wraps what Nimbus throws.
    assertThatThrownBy(() -> submit(name, builder.createTopology(), null))
        .cause()
        .isInstanceOfSatisfying(
            InvalidTopologyException.class, e -> assertThat(e.get_msg()).contains(culprit));
    assertThat(nimbus().isTopologyNameAllowed(name)).isTrue();
  }

  @Test
  void unknownSourceIsRefused() throws Exception {
    builder.setSpout("spout", Spouts.idle());
    builder.setBolt("bolt", Bolts.acking()).shuffleGrouping("ghost");

    assertInvalid("ghost");
  }

  @Test
  void unknownStreamIsRefused() throws Exception {
    builder.setSpout("spout", Spouts.idle());
    builder.setBolt("bolt", Bolts.acking()).shuffleGrouping("spout", "ghost");

    assertInvalid("ghost");
  }

  @Test
  void unknownGroupingFieldIsRefused() throws Exception {
    builder.setSpout("spout", Spouts.idle());
    builder.setBolt("bolt", Bolts.acking()).fieldsGrouping("spout", new Fields("ghost"));

    assertInvalid("ghost");
  }

  @Test
  void reservedComponentIdIsRefused() throws Exception {
    builder.setSpout("__mine", Spouts.idle());

    assertInvalid("__mine");
  }

  @Test
  void reservedStreamIdIsRefused() throws Exception {
    builder.setSpout("spout", Spouts.idle().stream("__mine", "n"));

    assertInvalid("__mine");
  }

  @Test
  void wronglyTypedSettingIsRefused() throws Exception {
    conf.put(Config.TOPOLOGY_MAX_SPOUT_PENDING, "many");
    builder.setSpout("spout", Spouts.idle());

    assertThatThrownBy(this::submit)
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("TOPOLOGY_MAX_SPOUT_PENDING");
  }

  @Test
  void nameIsTakenWhileItsTopologyRunsAndThenGivesANewId() throws Exception {
    Probe<String> ids = new Probe<>();
    builder.setSpout("spout", Spouts.idle().onOpen(task -> ids.add(task.context().getStormId())));
    StormTopology definition = builder.createTopology();
    RunningTopology first = submit();
    ids.await(1);

    assertThatThrownBy(() -> submit(first.name(), definition, null))
        .isExactlyInstanceOf(RuntimeException.class)
        .hasMessageContaining(first.name());
    String jar = StormSubmitter.submitJar(Utils.readStormConfig(), System.getProperty("storm.jar"));
    assertThatThrownBy(() -> nimbus().submitTopology(first.name(), jar, "{}", definition))
        .isInstanceOf(AlreadyAliveException.class);

    first.kill(0);
    eventually(() -> assertThat(first.isListed()).isFalse());
    submit(first.name(), definition, null);
    assertThat(ids.await(2)).doesNotHaveDuplicates();
  }

  @Test
  void killingOneTopologyLeavesItsTwinRunning() throws Exception {
    Gate twinIsGone = new Gate();
    Probe<Call> calls = new Probe<>();
    Probe<String> acked = new Probe<>();
    builder.setSpout(
        "spout",
        new ScriptedSpout()
            .callsTo(calls)
            .after(twinIsGone, task -> task.out().emit(new Values(0), 0))
            .onAck((task, id) -> acked.add(task.context().getStormId())));
    builder.setBolt("bolt", Bolts.acking()).shuffleGrouping("spout");
    RunningTopology doomed = submit();
    RunningTopology survivor = submit();
    Call.await(calls, "activate", "activate");

    doomed.kill(0);
    Call.await(calls, "close");
    twinIsGone.open();

    assertThat(acked.awaitSettled(1)).containsExactly(survivor.id());
  }
}
