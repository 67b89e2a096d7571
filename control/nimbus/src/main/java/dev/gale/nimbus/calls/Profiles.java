package dev.gale.nimbus.calls;

import dev.gale.bridge.RefusedException;
import dev.gale.control.Control;
import dev.gale.control.Observation;
import dev.gale.control.SamplingRequest;
import dev.gale.control.WorkerReport;
import dev.gale.nimbus.topologies.RunningTopology;
import dev.gale.nimbus.topologies.Topologies;
import dev.gale.plan.Plan;
import dev.gale.store.Document;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.BiFunction;
import org.apache.storm.generated.NotAliveException;

/** Nimbus's half of {@link Profiler}. Neither call waits for the workers. */
public record Profiles(Topologies topologies) {
  /** Each profile takes a thread in every worker, which pauses the JVM to look at stacks. */
  private static final int MAX_AT_ONCE = 4;

  /** How long an answer is kept. It also covers the difference between machines' clocks. */
  private static final Duration RETENTION = Profiler.ANSWER_TIMEOUT.multipliedBy(2);

  /** Starts the sampling, and returns the arguments for {@link #result}. */
  public Map<String, ?> begin(String name, Document arguments) throws NotAliveException {
    Duration length = Duration.ofMillis(arguments.number("millis"));
    Profiler.requireValid(length);
    RunningTopology topology = requireActive(name);
    long expiry = System.currentTimeMillis() + length.plus(RETENTION).toMillis();
    SamplingRequest request =
        new SamplingRequest(UUID.randomUUID().toString(), length.toMillis(), expiry);
    topologies.change(topology.id(), control -> with(request, control));
    return Map.of("watch", request.id());
  }

  private static Control with(SamplingRequest request, Control control) {
    List<SamplingRequest> requests = new ArrayList<>(control.samplingRequests());
    requests.removeIf(SamplingRequest::hasExpired);
    long now = System.currentTimeMillis();
    if (requests.stream().filter(r -> r.expiresAtMillis() - RETENTION.toMillis() > now).count()
        >= MAX_AT_ONCE) {
      throw new RefusedException(
          MAX_AT_ONCE + " profiles of this topology are under way. Try again when one has ended.");
    }
    requests.add(request);
    return control.withSamplingRequests(requests);
  }

  /** Empty until every worker has answered. */
  public Map<String, ?> result(
      String name,
      Document arguments,
      BiFunction<Plan, List<Observation>, Map<String, Object>> summary)
      throws NotAliveException {
    String request = arguments.text("watch");
    RunningTopology topology = requireActive(name);
    List<Observation> answers =
        Topologies.jobOf(topology).reports().stream()
            .map(report -> WorkerReport.fromBytes(report).observations().get(request))
            .filter(Objects::nonNull)
            .toList();
    return answers.size() == topology.plan().workers()
        ? Map.of("profile", summary.apply(topology.plan(), answers))
        : Map.of();
  }

  private RunningTopology requireActive(String name) throws NotAliveException {
    RunningTopology topology = topologies.byName(name);
    Topologies.requireNoKillOrRebalance(topology);
    if (topology.control().filter(control -> !control.active()).isPresent()) {
      throw new RefusedException(
          "Topology '" + name + "' is inactive, so there is nothing to watch. Activate it first.");
    }
    return topology;
  }
}
