package dev.gale.conformance.cluster;

import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.ScriptedBolt;
import dev.gale.conformance.kit.Spouts;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.channels.Selector;
import java.util.List;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.shade.org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.storm.shade.org.apache.curator.retry.RetryOneTime;
import org.apache.storm.topology.TopologyBuilder;

/** Leaves behind all that the end of a Storm worker's JVM would take with it. */
final class Untidy {
  private static final List<Object> KEPT = new CopyOnWriteArrayList<>();
  private static volatile long spins;

  private Untidy() {}

  /** Its spout and one bolt are stuck too. Each of the two adds to {@code stuck} once it is. */
  static StormTopology topology(Probe<Long> stuck, Probe<String> hooks) {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout(
        "spout",
        Spouts.tracked(10)
            .onOpen(task -> litter(hooks))
            .once(
                task -> {
                  stuck.add(ProcessHandle.current().pid());
                  readForever();
                }));
    builder
        .setBolt(
            "bolt",
            new ScriptedBolt(
                (task, input) -> {
                  stuck.add(ProcessHandle.current().pid());
                  sleepForever();
                }))
        .shuffleGrouping("spout");
    return builder.createTopology();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // As in users' code.
  private static void litter(Probe<String> hooks) throws Exception {
    KEPT.add(new Untidy());
    Executors.newSingleThreadScheduledExecutor()
        .scheduleAtFixedRate(() -> {}, 1, 1, TimeUnit.SECONDS);
    Executors.newFixedThreadPool(2).execute(Untidy::sleepForever);
    new Timer()
        .schedule(
            new TimerTask() {
              @Override
              public void run() {}
            },
            1000,
            1000);
    new Thread(Untidy::spinForever).start();
    KEPT.add(Selector.open());
    ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    KEPT.add(silent);
    CuratorFrameworkFactory.newClient("127.0.0.1:" + silent.getLocalPort(), new RetryOneTime(100))
        .start();

    Untidy.class.getResource("Untidy.class").openStream().close();

    KEPT.add(new ProcessBuilder("sleep", "600").start());
    Runtime.getRuntime().addShutdownHook(new Thread(() -> hooks.add("ran")));
  }

  private static void readForever() throws IOException {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    ServerSocket silent = new ServerSocket(0, 1, loopback);
    KEPT.add(silent);
    KEPT.add(new Socket(loopback, silent.getLocalPort()).getInputStream().read());
  }

  private static void sleepForever() {
    while (true) {
      try {
        Thread.sleep(1000);
      } catch (InterruptedException ignored) {
        // That is the point.
      }
    }
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Only this thread counts.
  private static void spinForever() {
    while (true) {
      if (spins++ % 1000 == 0) {
        LockSupport.parkNanos(10_000_000);
      }
    }
  }
}
