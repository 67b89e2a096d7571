package dev.gale.conformance.cluster;

import static dev.gale.conformance.kit.Waiting.eventually;
import static dev.gale.conformance.kit.Waiting.settle;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.conformance.engine.GaleCommand;
import dev.gale.conformance.engine.LocalClusterEngine;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.RunningTopology;
import dev.gale.conformance.kit.ScriptedBolt;
import dev.gale.conformance.kit.Spouts;
import dev.gale.conformance.kit.Task;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.storm.Config;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.thrift.TException;
import org.apache.storm.topology.base.BaseWindowedBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.TupleUtils;
import org.apache.storm.windowing.TupleWindow;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;

/** Too long for every build, so it runs only when it is named: see tests/README.md. */
@NeedsProcesses
@Isolated("It counts what the engine's processes hold")
@Execution(ExecutionMode.SAME_THREAD)
@Timeout(value = 1, unit = TimeUnit.DAYS)
class EnduranceCheck extends ConformanceTest {
  private static final int CYCLES = Integer.getInteger("cycles", 100);
  private static final Duration SOAK = Duration.ofMinutes(Integer.getInteger("soak.minutes", 30));

  /** What the cluster's processes hold together. */
  private record Usage(
      long threads,
      long fileHandles,
      long children,
      long metaspaceKib,
      long heapKib,
      long diskKib) {
    /** The margins are for pools, caches and code that warm up late. */
    void assertNoMoreThan(Usage before) {
      assertThat(threads).as("threads").isLessThan(before.threads + 40);
      assertThat(fileHandles).as("file handles").isLessThan(before.fileHandles + 40);
      assertThat(children).as("child processes").isEqualTo(before.children);
      assertThat(metaspaceKib).as("metaspace").isLessThan(before.metaspaceKib + 20 * 1024);
      assertThat(heapKib).as("heap").isLessThan(before.heapKib + 64 * 1024);
      assertThat(diskKib).as("disk").isLessThan(before.diskKib + 10 * 1024);
    }
  }

  private Usage measure(String when) throws IOException {
    GaleCommand gale = ((LocalClusterEngine) engine()).gale();
    long[] sums = new long[5];
    for (var process : gale.pids().entrySet()) {
      Jvm jvm = new Jvm(process.getValue());
      long heap = jvm.liveKib();
      long[] own = {jvm.threads(), jvm.fileHandles(), jvm.children(), jvm.metaspaceKib(), heap};
      System.out.println("  " + process.getKey() + " " + Arrays.toString(own));
      Arrays.setAll(sums, i -> sums[i] + own[i]);
    }
    // Logs roll over at a fixed size, and ZooKeeper sets aside its log's room in large steps.
    Process du =
        new ProcessBuilder(
                "du", "-sk", "--exclude=logs", "--exclude=zookeeper", gale.galeDir().toString())
            .start();
    long disk =
        Long.parseLong(new String(du.getInputStream().readAllBytes(), UTF_8).split("\\s", 2)[0]);
    Usage usage = new Usage(sums[0], sums[1], sums[2], sums[3], sums[4], disk);
    System.out.println(when + ": " + usage);
    return usage;
  }

  private void submitAndKill(int times) throws TException {
    for (int i = 0; i < times; i++) {
      Probe<Long> stuck = new Probe<>();
      RunningTopology topology = submit(freshName(), Untidy.topology(stuck, new Probe<>()), null);
      stuck.await(2);
      topology.kill(0);
      eventually(() -> assertThat(topology.isListed()).isFalse());
    }
  }

  @Test
  void submitsAndKillsLeaveTheClusterAsItWas() throws Exception {
    submitAndKill(5);
    settle();
    Usage before = measure("After 5 submits");

    submitAndKill(CYCLES);

    eventually(() -> measure("After " + CYCLES + " more").assertNoMoreThan(before));
  }

  private static final class Window extends BaseWindowedBolt {
    @Override
    public void execute(TupleWindow window) {}
  }

  @Test
  void ticksWindowsFailuresAndALoopHoldNoMoreAtTheEnd() throws Exception {
    expectErrors();
    Probe<Long> ackedThousands = new Probe<>();
    AtomicLong acks = new AtomicLong();
    conf.setMessageTimeoutSecs(10);
    builder.setSpout(
        "spout",
        Spouts.idle()
            .forever(
                (task, n) -> {
                  task.out().emit(new Values(0), n);
                  if (n % 20 == 0) {
                    Thread.sleep(10);
                  }
                })
            .onFail((task, id) -> task.out().emit(new Values(0), id))
            .onAck(
                (task, id) -> {
                  if (acks.incrementAndGet() % 1000 == 0) {
                    ackedThousands.add(acks.get());
                  }
                }));
    builder
        .setBolt(
            "loop",
            new ScriptedBolt(EnduranceCheck::hop)
                .stream("again", "n").setting(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS, 1),
            2)
        .shuffleGrouping("spout")
        .fieldsGrouping("loop", "again", new Fields("n"));
    builder
        .setBolt(
            "window",
            new Window()
                .withWindow(
                    BaseWindowedBolt.Duration.seconds(2), BaseWindowedBolt.Duration.seconds(1)),
            2)
        .shuffleGrouping("loop");
    submit();
    Thread.sleep(SOAK.dividedBy(10).toMillis());
    Usage before = measure("After a tenth of the soak");

    Thread.sleep(SOAK.multipliedBy(9).dividedBy(10).toMillis());

    List<Long> acked = ackedThousands.await(ackedThousands.size() + 1);
    measure("After " + SOAK.toMinutes() + " minutes and " + acked.get(acked.size() - 1) + " acks")
        .assertNoMoreThan(before);
  }

  /** Sends a tuple round five times, and now and then fails it, drops it or crashes. */
  private static void hop(Task<OutputCollector> task, Tuple input) {
    int dice = ThreadLocalRandom.current().nextInt(200_000);
    if (dice == 0) {
      throw new IllegalStateException("planted");
    } else if (TupleUtils.isTick(input) || dice < 200) {
      return;
    } else if (dice < 2000) {
      task.out().fail(input);
      return;
    }
    int hops = input.getInteger(0);
    task.out().emit(hops < 5 ? "again" : "default", input, new Values(hops + 1));
    task.out().ack(input);
  }
}
