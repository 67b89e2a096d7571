package dev.gale.runtime.health;

import dev.gale.control.Recent;
import dev.gale.control.Symptom;
import dev.gale.control.Totals;
import dev.gale.control.Vitals;
import dev.gale.control.WorkerCondition;
import dev.gale.plan.Plan;
import dev.gale.plan.PlannedExecutor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.shade.com.google.common.collect.Lists;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;

/** Watches all the executors of one worker. For one thread. */
public final class WorkerWatch {
  private final List<? extends Watched> executors;
  private final List<ThreadWatch> threads = new ArrayList<>();

  /** These two are by the executor's index. */
  private final Map<Integer, AckWatch> acks = new LinkedHashMap<>();

  private final Map<Integer, LongSupplier> stalledNanos = new HashMap<>();
  private final IdleWatch idle;
  private final History history;
  private List<Symptom> symptoms = List.of();
  private long symptomsEndedAt;

  /** A rollback may put new executors in the places of those in the list. */
  public WorkerWatch(Plan plan, List<? extends Watched> executors, long nowMillis) {
    this.executors = executors;
    Map<String, Object> conf = plan.submission().conf();
    int queueSize = ObjectReader.getInt(conf.get(Config.TOPOLOGY_EXECUTOR_RECEIVE_BUFFER_SIZE));
    int timeout = ObjectReader.getInt(conf.get(Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS));
    List<PlannedExecutor> planned = executors.stream().map(Watched::planned).toList();
    Set<Integer> spouts = new HashSet<>();
    for (Watched executor : executors) {
      PlannedExecutor own = executor.planned();
      if (plan.chains().leaderOf(own.component()).isEmpty()) {
        List<PlannedExecutor> chain = chainOf(own, plan);
        List<Integer> positions = chain.stream().map(planned::indexOf).toList();
        ThreadWatch thread =
            new ThreadWatch(Lists.transform(positions, executors::get), queueSize, timeout);
        threads.add(thread);
        chain.forEach(
            e -> stalledNanos.put(e.index(), () -> thread.stalledNanos(chain.indexOf(e))));
      }
      if (!Utils.isSystemId(own.component())) {
        acks.put(own.index(), new AckWatch(own.component(), executor.counters(), timeout));
      }
      if (own.isSpout()) {
        spouts.add(own.index());
      }
    }
    idle = new IdleWatch(nowMillis);
    history = new History(spouts, this::totals, nowMillis);
  }

  private static List<PlannedExecutor> chainOf(PlannedExecutor leader, Plan plan) {
    return Stream.iterate(
            Optional.of(leader), Optional::isPresent, last -> last.flatMap(plan::followerOf))
        .flatMap(Optional::stream)
        .toList();
  }

  /** Call once a second. Returns whether the worker's condition has changed. */
  public boolean look(long nowMillis) {
    List<Symptom> found = new ArrayList<>();
    for (ThreadWatch thread : threads) {
      thread.look(nowMillis);
      thread.addSymptomsTo(found);
    }
    for (AckWatch watch : acks.values()) {
      watch.look(nowMillis);
      watch.addSymptomsTo(found);
    }
    long tuples = 0;
    for (Watched executor : executors) {
      tuples += executor.counters().ofUserStreams(counts -> counts.emitted + counts.executed);
    }
    boolean wasIdle = idle.isIdle();
    idle.look(tuples, nowMillis);
    history.look(nowMillis);

    List<Symptom> before = symptoms;
    symptoms = found.isEmpty() ? List.of() : oldestOfEach(found);
    if (!before.isEmpty()) {
      symptomsEndedAt = nowMillis;
    }
    return !symptoms.equals(before) || idle.isIdle() != wasIdle;
  }

  /** A component's executors mostly suffer alike, and a report must stay small. */
  private static List<Symptom> oldestOfEach(List<Symptom> found) {
    Map<List<Object>, Symptom> oldest = new LinkedHashMap<>();
    for (Symptom symptom : found) {
      oldest.merge(
          List.of(symptom.kind(), symptom.component()),
          symptom,
          (first, next) -> next.sinceMillis() < first.sinceMillis() ? next : first);
    }
    return List.copyOf(oldest.values());
  }

  public WorkerCondition condition() {
    Map<String, Long> unsettled = new HashMap<>();
    for (Watched executor : executors) {
      long kept =
          executor.counters().ofUserStreams(c -> c.held == 0 ? 0 : c.executed - c.acked - c.failed);
      if (kept > 0) {
        unsettled.merge(executor.planned().component(), kept, Long::sum);
      }
    }
    return new WorkerCondition(
        symptoms, symptomsEndedAt, idle.isIdle(), idle.changedAt(), idle.lastTupleAt(), unsettled);
  }

  public Vitals vitals(Watched executor) {
    LongSupplier stalled = Objects.requireNonNull(stalledNanos.get(executor.planned().index()));
    return executor.counters().vitals(executor.queued(), stalled.getAsLong());
  }

  private Map<Integer, Totals> totals() {
    Map<Integer, Totals> totals = new HashMap<>();
    for (Watched executor : executors) {
      totals.put(executor.planned().index(), executor.counters().totals(vitals(executor)));
    }
    return totals;
  }

  public Recent recent() {
    Map<Integer, Double> failRates = new HashMap<>();
    acks.forEach((index, watch) -> failRates.put(index, watch.failsPerSecond()));
    return history.recent(failRates);
  }
}
