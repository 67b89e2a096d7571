package dev.gale.runtime.checkpoint;

import dev.gale.plan.Edge;
import dev.gale.plan.Plan;
import dev.gale.plan.PlannedExecutor;
import dev.gale.plan.StreamTable;
import dev.gale.runtime.acking.RootId;
import dev.gale.runtime.transport.Outbox;
import dev.gale.runtime.transport.TupleHeader;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.storm.tuple.Values;

/**
 * Whom one executor tells that it has passed a cut, and whom it waits for. A marker is a tuple on a
 * stream past the last. None goes round a loop, whose tuples would never let it through.
 */
public final class Markers {
  private final long header;
  private final int[] downstream;
  private final int[] spouts;
  private final int expected;

  public Markers(Plan plan, PlannedExecutor own, StreamTable streams) {
    header = TupleHeader.of(streams.size(), 0, 0);
    List<PlannedExecutor> participants =
        plan.executors().stream()
            .filter(e -> plan.state().takesPart(e.component()))
            .filter(e -> e.worker() == own.worker() || !plan.submission().hasSeparateWorkers())
            .toList();
    Set<String> sources = new HashSet<>();
    Set<String> targets = new HashSet<>();
    for (Edge edge : plan.edges()) {
      if (edge.kind() != Edge.Kind.FEEDBACK && edge.to().equals(own.component())) {
        sources.add(edge.from());
      } else if (edge.kind() != Edge.Kind.FEEDBACK && edge.from().equals(own.component())) {
        targets.add(edge.to());
      }
    }
    downstream = indexes(participants, e -> targets.contains(e.component()));
    spouts = indexes(participants, e -> e.isSpout() && !own.isSpout());
    expected =
        indexes(participants, e -> own.isSpout() ? !e.isSpout() : sources.contains(e.component()))
            .length;
  }

  private static int[] indexes(
      List<PlannedExecutor> executors, Predicate<PlannedExecutor> isMeant) {
    return executors.stream().filter(isMeant).mapToInt(PlannedExecutor::index).toArray();
  }

  /** For a bolt, one from each executor that feeds it. For a spout, one from each bolt. */
  public int expected() {
    return expected;
  }

  /** Call under the outbox's lock. */
  public void send(Outbox outbox, long cut) {
    Values values = new Values(cut);
    for (int target : downstream) {
      outbox.linkTo(target).send(header, values, RootId.NONE, 0, null);
    }
    for (int spout : spouts) {
      outbox.report(RootId.markerFor(spout), 0, false);
    }
    outbox.flush();
  }
}
