package dev.gale.fleet.apply;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.Deadline;
import dev.gale.bridge.RefusedException;
import dev.gale.fleet.Batch;
import dev.gale.fleet.Failures;
import dev.gale.fleet.GaleCluster;
import dev.gale.fleet.storm.Phase;
import dev.gale.fleet.storm.SavedTopology;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.generated.RebalanceOptions;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/** {@code gale apply}: shows how a cluster differs from a file, and then removes the difference. */
public record Apply(GaleCluster gale, FleetFile file, boolean adopts) {
  private static final Duration REBALANCE_LIMIT = Duration.ofMinutes(30);

  public boolean run(boolean isDryRun, boolean prunes) throws TException, IOException {
    boolean ownsItsFleet = !file.fleet().equals(Entry.MIGRATED);
    if (prunes && !ownsItsFleet) {
      throw new RefusedException(
          "Every topology that has come from Storm starts in the fleet 'migrated', so --prune might kill those of others. Give this file's fleet a name of its own.");
    }
    Map<String, Entry> entries = new HashMap<>();
    file.entries().forEach(entry -> entries.put(entry.name(), entry));
    Map<String, TopologySummary> running = new LinkedHashMap<>();
    gale.nimbus().getTopologySummaries().forEach(row -> running.put(row.get_name(), row));
    Map<String, Change> changes = new LinkedHashMap<>();
    for (Entry entry : file.entries()) {
      changes.put(entry.name(), changeOf(entry, running.remove(entry.name())));
    }
    changes.values().removeIf(change -> change.kind() == Change.Kind.NONE);
    int unchanged = entries.size() - changes.size();
    for (TopologySummary unlisted : running.values()) {
      if (ownsItsFleet
          && !unlisted.get_status().equals("KILLED")
          && file.fleet().equals(Change.markIn(confOf(unlisted)).get(Entry.FLEET))) {
        if (prunes) {
          changes.put(
              unlisted.get_name(), new Change(Change.Kind.KILL, List.of("it is no longer listed")));
        } else {
          Batch.print(
              unlisted.get_name(), "is no longer listed, and stays. --prune would kill it.");
        }
      }
    }
    changes.forEach((name, change) -> Batch.print(name, change.toString()));
    System.out.printf("To change: %d. As listed: %d.%n", changes.size(), unchanged);
    return isDryRun
        || Batch.run(
            List.copyOf(changes.keySet()),
            gale.manner().parallel(),
            name ->
                entries.containsKey(name)
                    ? carryOut(Objects.requireNonNull(changes.get(name)), entries.get(name))
                    : kill(name));
  }

  private Change changeOf(Entry entry, @Nullable TopologySummary running)
      throws TException, IOException {
    SavedTopology saved = entry.program().saved();
    if (saved != null && !Phase.in(saved.folder()).equals(Optional.of(Phase.ON_GALE))) {
      throw new RefusedException(
          "'%s' has not moved to Gale, so Storm may still run it. Move it with 'gale migrate move', or take it off the file."
              .formatted(entry.name()));
    }
    if (running == null || running.get_status().equals("KILLED")) {
      return new Change(
          Change.Kind.SUBMIT, List.of(running == null ? "it does not run" : "it is being killed"));
    }
    Map<String, Object> conf = confOf(running);
    Object fleet = Change.markIn(conf).get(Entry.FLEET);
    if (!adopts && fleet != null && !fleet.equals(Entry.MIGRATED) && !fleet.equals(file.fleet())) {
      throw new RefusedException(
          "'%s' belongs to the fleet '%s'. Choose another name, or take it over with --adopt."
              .formatted(entry.name(), fleet));
    }
    return Change.between(conf, gale.nimbus().getUserTopology(running.get_id()), entry);
  }

  private Map<String, Object> confOf(TopologySummary topology) throws TException {
    return Utils.parseJson(gale.nimbus().getTopologyConf(topology.get_id()));
  }

  private String carryOut(Change change, Entry entry) throws Exception {
    awaitSettled(entry.name());
    switch (change.kind()) {
      case SUBMIT -> entry.submit(gale, List.of(), List.of());
      case UPGRADE -> entry.upgrade(gale);
      default -> rebalance(entry);
    }
    gale.awaitHealthy(entry.name());
    return "runs as listed.";
  }

  private void rebalance(Entry entry) throws TException {
    RebalanceOptions options = new RebalanceOptions();
    if (entry.workers() != null) {
      options.set_num_workers(entry.workers());
    }
    options.set_num_executors(entry.executors());
    gale.nimbus().rebalance(entry.name(), options);
    awaitSettled(entry.name());
    Optional<String> failure = gale.find(entry.name()).map(TopologySummary::get_sched_status);
    if (failure.isPresent()) {
      throw new ClusterException(failure.get(), null);
    }
  }

  private String kill(String name) throws TException {
    gale.nimbus().killTopologyWithOpts(name, new KillOptions());
    awaitSettled(name);
    return "killed.";
  }

  private void awaitSettled(String name) {
    boolean hasSettled =
        Deadline.after(REBALANCE_LIMIT, name)
            .await(
                () ->
                    Failures.attempt("Cannot ask for its status", () -> gale.find(name))
                        .filter(row -> row.get_status().matches("KILLED|REBALANCING"))
                        .isEmpty());
    if (!hasSettled) {
      throw new ClusterException("Its kill or rebalance has not ended. See 'gale list'.", null);
    }
  }
}
