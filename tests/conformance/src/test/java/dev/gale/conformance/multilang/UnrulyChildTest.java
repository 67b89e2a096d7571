package dev.gale.conformance.multilang;

import static dev.gale.conformance.kit.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.conformance.engine.Engine;
import dev.gale.conformance.kit.Bolts;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Gate;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.RunningTopology;
import dev.gale.conformance.kit.ScriptedBolt;
import dev.gale.conformance.kit.Spouts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What would end a Storm worker, or be left to its supervisor. */
@Tag(Engine.NOT_ON_STORM)
class UnrulyChildTest extends ConformanceTest {
  private static final int TIMEOUT_SECS = 5;

  @TempDir Path dir;

  /** One run of stubborn.py. */
  private record Life(long child, long grandchild) {
    void signal(String name) throws Exception {
      assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + child).start().waitFor())
          .isZero();
    }

    /** A process that has ended but is not yet reaped has no command. */
    void awaitEnd() {
      eventually(
          () ->
              assertThat(Stream.of(child, grandchild))
                  .noneMatch(
                      pid -> ProcessHandle.of(pid).flatMap(p -> p.info().command()).isPresent()));
    }
  }

  @Test
  void childThatDiesOrFreezesRestartsOnlyItsExecutorAndLeavesNoProcess() throws Exception {
    Probe<String> bystanderOpened = new Probe<>();
    Probe<String> outcomes = new Probe<>();
    Gate restarted = new Gate();
    conf.put(Config.TOPOLOGY_SUBPROCESS_TIMEOUT_SECS, TIMEOUT_SECS);
    builder.setSpout(
        "bystander",
        Spouts.idle()
            .onOpen(task -> bystanderOpened.add("opened"))
            .after(restarted, task -> task.out().emit(new Values(0), 0))
            .onFail((task, id) -> task.out().emit(new Values(0), 0))
            .outcomesTo(outcomes));
    builder.setSpout("dying-spout", new ChildSpout(stubborn("spout", "dying-spout")));
    builder.setSpout("frozen-spout", new ChildSpout(stubborn("spout", "frozen-spout")));
    builder
        .setBolt("dying-bolt", wrapped(new ChildBolt(stubborn("bolt", "dying-bolt"))))
        .shuffleGrouping("bystander");
    builder
        .setBolt("frozen-bolt", new ChildBolt(stubborn("bolt", "frozen-bolt")))
        .shuffleGrouping("bystander");
    builder.setBolt("unprepared", failingOnceInPrepare("unprepared")).shuffleGrouping("bystander");
    builder.setBolt("made-late", madeInPrepare(stubborn("bolt", "made-late")));
    expectErrors();
    RunningTopology topology = submit();

    for (String kind : List.of("spout", "bolt")) {
      awaitLives("frozen-" + kind, 1).get(0).signal("STOP");
      awaitLives("dying-" + kind, 1).get(0).signal("KILL");
    }
    List<String> crashing =
        List.of("dying-spout", "dying-bolt", "frozen-spout", "frozen-bolt", "unprepared");
    for (String component : crashing) {
      awaitLives(component, 2).get(0).awaitEnd();
    }
    topology.awaitError("dying-spout", "name:dying-spout");
    topology.awaitError("dying-bolt", "name:dying-bolt");
    topology.awaitError("frozen-spout", "name:frozen-spout", "heartbeat timeout");
    topology.awaitError("frozen-bolt", "name:frozen-bolt", "heartbeat timeout");
    restarted.open();
    outcomes.awaitValue("ack 0");
    assertThat(bystanderOpened.values()).hasSize(1);

    List<Life> lives = new ArrayList<>(awaitLives("made-late", 1));
    for (String component : crashing) {
      lives.addAll(awaitLives(component, 2));
    }
    topology.kill(0);
    lives.forEach(Life::awaitEnd);
  }

  /** Apart from the others, since on a cluster a bolt that never opens costs its worker's JVM. */
  @Test
  void childThatNeverStartsIsNamedOrEndedByAKill() throws Exception {
    conf.setNumWorkers(1);
    builder.setSpout("spout", Spouts.idle());
    builder.setBolt("missing", new ChildBolt("no-such-interpreter", "stubborn.py"));
    builder.setBolt("mute", new ChildBolt(stubborn("mute", "mute")));
    expectErrors();
    RunningTopology topology = submit();

    topology.awaitError("missing", "\"no-such-interpreter\"", "on the worker's PATH");
    List<Life> lives = awaitLives("mute", 1);
    topology.kill(0);
    lives.forEach(Life::awaitEnd);
  }

  @Test
  void childHeldUpByBackPressureIsNotTakenForFrozen() throws Exception {
    int count = 2000;
    Probe<String> emitted = ChildLog.install(conf);
    Probe<String> verdicts = new Probe<>();
    Gate release = new Gate();
    conf.put(Config.TOPOLOGY_SUBPROCESS_TIMEOUT_SECS, TIMEOUT_SECS);
    conf.put(Config.TOPOLOGY_EXECUTOR_RECEIVE_BUFFER_SIZE, 128);
    builder.setSpout("trigger", Spouts.untracked(1));
    builder.setSpout("spout", new ChildSpout("python3", "fountain.py", "spout", "" + count));
    builder
        .setBolt("bolt", new ChildBolt("python3", "fountain.py", "bolt", "" + count))
        .shuffleGrouping("trigger");
    for (String source : List.of("spout", "bolt")) {
      builder
          .setBolt(
              "after-" + source,
              new ScriptedBolt(
                  (task, input) -> {
                    release.pass();
                    if (input.getInteger(0) == count - 1) {
                      verdicts.add(source);
                    }
                  }))
          .shuffleGrouping(source);
    }
    submit();

    emitted.awaitValue("INFO spout: 0");
    emitted.awaitValue("INFO bolt: 0");
    emitted.awaitStandstill();
    Thread.sleep(Duration.ofSeconds(TIMEOUT_SECS + 1).toMillis());
    assertThat(emitted.values()).noneMatch(line -> line.endsWith(": 1900"));
    release.open();

    assertThat(verdicts.await(2)).containsExactlyInAnyOrder("spout", "bolt");
    assertThat(emitted.values()).containsOnlyOnce("INFO spout: 0", "INFO bolt: 0");
  }

  private String[] stubborn(String role, String component) throws IOException {
    Path lives = Files.createFile(dir.resolve(component));
    return new String[] {"python3", "stubborn.py", role, lives.toString()};
  }

  private List<Life> awaitLives(String component, int count) throws IOException {
    Path file = dir.resolve(component);
    eventually(
        () -> assertThat(Files.readAllLines(file)).as(component).hasSizeGreaterThan(count - 1));
    return Files.readAllLines(file).stream()
        .map(line -> line.split(" ", -1))
        .map(ids -> new Life(Long.parseLong(ids[0]), Long.parseLong(ids[1])))
        .toList();
  }

  private ChildBolt failingOnceInPrepare(String component) throws IOException {
    String[] command = stubborn("bolt", component);
    Gate hasFailed = new Gate();
    return new ChildBolt(command)
        .afterLaunch(
            context -> {
              if (!hasFailed.isOpen()) {
                while (Files.size(Path.of(command[3])) == 0) {
                  Thread.sleep(10);
                }
                hasFailed.open();
                throw new IllegalStateException("prepare fails after the launch");
              }
            });
  }

  /** Holds the shell in a field, and never calls its cleanup. */
  private static ScriptedBolt wrapped(IRichBolt shell) {
    return new ScriptedBolt((task, input) -> shell.execute(input))
        .onPrepare(task -> shell.prepare(task.conf(), task.context(), task.out()));
  }

  private static ScriptedBolt madeInPrepare(String[] command) {
    return Bolts.dropping()
        .onPrepare(task -> new ChildBolt(command).prepare(task.conf(), task.context(), task.out()));
  }
}
