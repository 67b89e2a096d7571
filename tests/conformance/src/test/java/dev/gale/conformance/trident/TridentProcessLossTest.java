package dev.gale.conformance.trident;

import dev.gale.conformance.cluster.NeedsProcesses;
import dev.gale.conformance.engine.Engine;
import dev.gale.conformance.engine.LocalClusterEngine;
import dev.gale.conformance.kit.Gate;
import dev.gale.conformance.kit.Probe;
import dev.gale.conformance.kit.Script;
import org.apache.storm.trident.TridentTopology;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

@NeedsProcesses
@Tag(Engine.NOT_ON_GALE_SESSION)
@Isolated("It kills the engine's processes")
class TridentProcessLossTest extends TridentConformanceTest {
  @Test
  void countsAreExactAfterATaskManagerIsKilledInTheMiddleOfACommit() throws Exception {
    Probe<Long> committing = new Probe<>();
    Gate killed = new Gate();
    Script<Long> waitForTheKill =
        transaction -> {
          if (transaction >= 3) {
            committing.add(ProcessHandle.current().pid());
            killed.pass();
          }
        };
    CountStore transactional = new CountStore(waitForTheKill);
    CountStore opaque = new CountStore(waitForTheKill);
    NumberLog log = new NumberLog(400);
    TridentTopology trident = new TridentTopology();
    countDigits(
        trident.newStream(freshStream(), log.transactional()), transactional.transactional());
    countDigits(trident.newStream(freshStream(), log.opaque()), opaque.opaque());
    // As on Storm, a new coordinator repeats its last batch's attempt number, and bolts that have
    // seen that attempt wait for the timeout.
    conf.setMessageTimeoutSecs(6);
    submit(trident);

    ((LocalClusterEngine) engine()).killTaskManagerOf(committing.await(4).get(0));
    killed.open();

    transactional.awaitEach(40);
    opaque.awaitEach(40);
  }
}
