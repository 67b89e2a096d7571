package dev.gale.nimbus.calls;

import dev.gale.nimbus.health.HealthCheck;
import dev.gale.nimbus.lifecycle.Lifecycle;
import dev.gale.nimbus.lifecycle.Rebalancer;
import dev.gale.nimbus.topologies.RunningTopology;
import dev.gale.nimbus.topologies.Topologies;
import dev.gale.profile.Diagnosis;
import dev.gale.profile.Loads;
import dev.gale.store.Document;
import java.time.Duration;
import java.util.Map;
import org.apache.storm.generated.NotAliveException;

/** Nimbus's side of each {@link GaleCall}. */
public record GaleCallHandler(
    Topologies topologies, Lifecycle lifecycle, Rebalancer rebalancer, HealthCheck health) {

  public Map<String, ?> answer(GaleCall call) throws NotAliveException {
    Document arguments = call.arguments();
    String directory = call.directory();
    return switch (call.kind()) {
      case HEALTH -> HealthCall.answer(health, call.topology(), conf -> true);
      case WATCH -> new Profiles(topologies).begin(call.topology(), arguments);
      case PROFILE ->
          new Profiles(topologies)
              .result(
                  call.topology(), arguments, (plan, seen) -> Diagnosis.of(plan, seen).toJson());
      case LOADS ->
          new Profiles(topologies)
              .result(call.topology(), arguments, (plan, seen) -> Loads.of(plan, seen).toJson());
      case RESIZE -> NimbusTunable.answerResize(rebalancer, call);
      case STARTED_FROM -> StartingState.answer(topologies.byName(call.topology()));
      case SAVEPOINT ->
          Map.of("path", lifecycle.savepoint(topologies.byName(call.topology()), directory));
      case KILL_WITH_SAVEPOINT -> {
        RunningTopology topology = topologies.byName(call.topology());
        Duration wait =
            arguments.has("wait")
                ? Duration.ofSeconds(arguments.number("wait"))
                : topology.defaultWait();
        yield Map.of("path", lifecycle.killWithSavepoint(topology.id(), wait, directory));
      }
    };
  }
}
