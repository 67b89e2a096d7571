package dev.gale.client;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.Deadline;
import dev.gale.bridge.RefusedException;
import dev.gale.bridge.health.Health;
import dev.gale.bridge.health.Verdict;
import dev.gale.nimbus.calls.HealthCall;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import org.apache.storm.generated.Nimbus;
import org.slf4j.LoggerFactory;

/** Notes the topologies that this command submits, and tells how they are. Thread-safe. */
final class Submitted {
  private final Nimbus.Iface target;
  private final Set<String> names = new CopyOnWriteArraySet<>();

  Submitted(Nimbus.Iface target) {
    this.target = target;
  }

  Nimbus.Iface nimbus() {
    return NimbusProxy.of(
        call -> {
          Object result = call.on(target);
          if (call.method().getName().startsWith("submitTopology")) {
            names.add((String) call.args()[0]);
          }
          return result;
        });
  }

  /** Waits for nothing, and never fails a submit that has succeeded. */
  void warnOfTrouble() {
    try {
      for (String name : names) {
        verdictOn(name)
            .filter(verdict -> verdict.health().isDown() || verdict.stack() != null)
            .filter(verdict -> verdict.health() != Health.UNKNOWN)
            .ifPresent(verdict -> Progress.CONSOLE.warn("{} is {}", name, verdict.toLine()));
      }
    } catch (ClusterException | RefusedException e) {
      LoggerFactory.getLogger(Submitted.class).info("Cannot tell how {} are", names, e);
    }
  }

  void awaitHealthy(Duration limit) {
    if (names.isEmpty()) {
      throw new RefusedException("Nothing was submitted, so there is no health to wait for.");
    }
    awaitHealthy(names, limit);
  }

  void awaitHealthy(Set<String> topologies, Duration limit) {
    Map<String, HealthWait> waits = new LinkedHashMap<>();
    Instant start = Instant.now();
    topologies.forEach(name -> waits.put(name, new HealthWait(name, start, limit)));
    Deadline pace = Deadline.after(limit, "the topology's health");
    try (Progress waiting =
        Progress.of("Waiting for " + String.join(", ", topologies) + " to be healthy")) {
      while (!waits.isEmpty()) {
        pace.pause();
        waits.entrySet().removeIf(wait -> isOver(wait.getKey(), wait.getValue()));
      }
    }
  }

  private boolean isOver(String name, HealthWait wait) {
    Verdict verdict =
        verdictOn(name).orElseThrow(() -> new RefusedException(name + " is no longer running."));
    boolean isOver = wait.isOver(verdict, Instant.now());
    if (isOver && verdict.health().isWell()) {
      Progress.CONSOLE.info("{} is {}.", name, verdict.health().label());
    } else if (isOver) {
      Progress.CONSOLE.warn("{} runs, and is {}", name, verdict.toLine());
    }
    return isOver;
  }

  private Optional<Verdict> verdictOn(String name) {
    HealthCall.Reply reply = Refusals.get(() -> HealthCall.send(target, name));
    return reply.topologies().stream()
        .findFirst()
        .map(HealthCall.Entry::verdict)
        .or(
            () ->
                Optional.ofNullable(reply.trouble())
                    .map(why -> new Verdict(Health.UNKNOWN, why, Instant.now())));
  }
}
