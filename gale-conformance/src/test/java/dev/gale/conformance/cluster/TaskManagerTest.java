package dev.gale.conformance.cluster;

import static dev.gale.conformance.kit.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.conformance.engine.Engine;
import dev.gale.conformance.engine.LocalClusterEngine;
import dev.gale.conformance.kit.Bolts;
import dev.gale.conformance.kit.ConformanceTest;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.RunningTopology;
import dev.gale.conformance.kit.Spouts;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** What a local cluster's TaskManagers owe the topologies that share them. */
@NeedsProcesses
@Tag(Engine.NOT_ON_GALE_SESSION)
@Isolated("Its full collections would stall other topologies")
class TaskManagerTest extends ConformanceTest {

  /** Only this test's topology loads it, so it is in a JVM for as long as that loader is. */
  private static final class Marker {
    static final Marker INSTANCE = new Marker();
  }

  private static boolean hasMarker(long pid) throws IOException {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    Process histogram = new ProcessBuilder(jcmd, "" + pid, "GC.class_histogram").start();
    String liveObjects = new String(histogram.getInputStream().readAllBytes(), UTF_8);
    assertThat(liveObjects).contains("java.lang.String");
    return liveObjects.contains(Marker.class.getName());
  }

  @Test
  void killedTopologyLeavesNoClassLoaderBehind() throws Exception {
    Probe<String> summary = new Probe<>();
    Probe<Long> pid = new Probe<>();
    builder.setSpout(
        "spout",
        Spouts.summarizing(100, summary)
            .onOpen(
                task -> {
                  task.context().setExecutorData("marker", Marker.INSTANCE);
                  pid.add(ProcessHandle.current().pid());
                }));
    builder.setBolt("bolt", Bolts.acking(), 2).shuffleGrouping("spout");
    RunningTopology topology = submit();
    summary.awaitValue("100 acked");
    assertThat(hasMarker(pid.awaitFirst())).isTrue();

    topology.kill(0);

    eventually(() -> assertThat(hasMarker(pid.awaitFirst())).isFalse());
  }

  @Test
  void logsShowWhatATopologyPrints() throws Exception {
    builder.setSpout(
        "spout", Spouts.idle().onOpen(task -> System.out.println("Hello from a spout")));
    String name = submit().name();

    eventually(
        () ->
            assertThat(((LocalClusterEngine) engine()).gale().succeed("logs", name))
                .containsOnlyOnce("Hello from a spout"));
  }
}
