package org.apache.storm;

import dev.gale.localmode.Polling;
import dev.gale.localmode.Traffic;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.storm.generated.SpoutSpec;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.testing.CompletableSpout;
import org.apache.storm.testing.CompleteTopologyParam;
import org.apache.storm.testing.FixedTuple;
import org.apache.storm.testing.FixedTupleSpout;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.Time;
import org.apache.storm.utils.Utils;

/** Runs a topology until its spouts have no more, for {@code Testing.completeTopology}. */
record Completion(ILocalCluster cluster, CompleteTopologyParam options) {
  // Storm takes seconds to stop a worker, and tests of unanchored tuples depend on that delay.
  private static final Duration QUIET = Duration.ofMillis(200);
  private static final Duration LONGEST_DRAIN = Duration.ofSeconds(3);

  /** Returns what each component emitted. */
  Map<String, List<FixedTuple>> run(StormTopology original) throws TException {
    Testing.CapturedTopology<StormTopology> captured = Testing.captureTopology(original);
    options
        .getMockedSources()
        .getData()
        .forEach((spout, tuples) -> mock(captured.topology, spout, tuples));
    List<CompletableSpout> spouts = spoutsOf(captured.topology);
    spouts.forEach(CompletableSpout::startup);
    runUntilExhausted(captured.topology, spouts);
    if (!options.getCleanupState()) {
      return captured.capturer.getAndClearResults();
    }
    spouts.forEach(CompletableSpout::clean);
    return captured.capturer.getAndRemoveResults();
  }

  private static void mock(StormTopology topology, String id, List<FixedTuple> tuples) {
    SpoutSpec spout = topology.get_spouts().get(id);
    if (spout == null) {
      throw new IllegalArgumentException(
          "The mocked source '%s' is none of the spouts %s."
              .formatted(id, topology.get_spouts().keySet()));
    }
    spout.set_spout_object(Thrift.serializeComponentObject(new FixedTupleSpout(tuples)));
  }

  /** Copies, which share statics with the running ones. */
  private static List<CompletableSpout> spoutsOf(StormTopology topology) {
    List<CompletableSpout> spouts = new ArrayList<>();
    topology
        .get_spouts()
        .forEach(
            (id, spec) -> {
              Object spout = Thrift.deserializeComponentObject(spec.get_spout_object());
              if (!(spout instanceof CompletableSpout completable)) {
                throw new IllegalArgumentException(
                    "The spout '%s' is not a CompletableSpout. Give it tuples with MockedSources."
                        .formatted(id));
              }
              spouts.add(completable);
            });
    return spouts;
  }

  private void runUntilExhausted(StormTopology topology, List<CompletableSpout> spouts)
      throws TException {
    String name =
        Objects.requireNonNullElse(options.getTopologyName(), "topologytest-" + Utils.uuid());
    try (Traffic traffic = new Traffic(Utils.uuid())) {
      Map<String, Object> conf = new HashMap<>(options.getStormConf());
      traffic.watch(conf);
      cluster.submitTopology(name, conf, topology);
      try {
        Polling.await(
            options.getTimeoutMs(),
            () -> "Not every tuple of the spouts was acked or failed: " + traffic,
            () -> spouts.stream().allMatch(CompletableSpout::isExhausted),
            this::letTimePass);
        Instant deadline = Instant.now().plus(LONGEST_DRAIN);
        do {
          letTimePass();
        } while (!traffic.staysQuietFor(QUIET) && Instant.now().isBefore(deadline));
      } finally {
        kill(name);
      }
    }
  }

  private void letTimePass() {
    for (int second = 0; second < 10; second++) {
      if (Time.isSimulating()) {
        Time.advanceTimeSecs(1);
      }
      Polling.pause(Polling.PAUSE);
    }
  }

  /** Returns once the bolts have cleaned up. */
  private void kill(String name) throws TException {
    cluster.killTopologyWithOpts(name, LocalCluster.KILL_NOW);
    while (cluster.getTopologySummaries().stream().anyMatch(t -> t.get_name().equals(name))) {
      Polling.pause(Polling.PAUSE);
    }
  }
}
