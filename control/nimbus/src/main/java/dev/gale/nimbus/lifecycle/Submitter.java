package dev.gale.nimbus.lifecycle;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.cluster.Cluster;
import dev.gale.bridge.cluster.Hosting;
import dev.gale.bridge.state.Restore;
import dev.gale.config.GaleKeys;
import dev.gale.control.Control;
import dev.gale.nimbus.admission.Admission;
import dev.gale.nimbus.admission.StateRequest;
import dev.gale.nimbus.jars.SentJar;
import dev.gale.nimbus.topologies.LastRun;
import dev.gale.nimbus.topologies.RunningTopology;
import dev.gale.nimbus.topologies.Topologies;
import dev.gale.nimbus.topologies.TopologyIds;
import dev.gale.plan.Plan;
import dev.gale.plan.ProviderState;
import dev.gale.plan.StateLayout;
import dev.gale.plan.Submission;
import dev.gale.serialized.KerberosTickets;
import dev.gale.zookeeper.ZooKeeperChoice;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.storm.Config;
import org.apache.storm.generated.AlreadyAliveException;
import org.apache.storm.generated.AuthorizationException;
import org.apache.storm.generated.Credentials;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.SubmitOptions;
import org.apache.storm.generated.TopologyInitialStatus;
import org.jspecify.annotations.Nullable;

/** Decides whether a submit is a fresh start, a restore or an upgrade, and carries it out. */
public record Submitter(
    Map<String, Object> clusterConf,
    Admission admission,
    Topologies topologies,
    Lifecycle lifecycle,
    Rebalancer rebalancer) {

  /** Without {@code jar}, the topology's classes are on the class path of this instance. */
  public void submit(
      String name,
      @Nullable SentJar jar,
      String jsonConf,
      StormTopology topology,
      SubmitOptions options)
      throws AlreadyAliveException, InvalidTopologyException, AuthorizationException {
    boolean active = options.get_initial_status() != TopologyInitialStatus.INACTIVE;
    StateRequest request = StateRequest.in(clusterConf, jsonConf);
    requireFit(request, name);
    if (request.upgrades() != null) {
      upgrade(request, name, jar, jsonConf, topology);
      return;
    }
    Control control = new Control(active, entriesOf(options.get_creds()));
    Control resumed = control.withResumedAt(Instant.now());
    String path = request.savepoint();
    Cluster cluster = topologies.cluster();
    if (path != null) {
      Lifecycle.requireAbsolute(path);
      StateLayout saved = StateLayout.fromJson(cluster.savedStates().layoutOf(path));
      // Under another name it is a copy, which may run beside the original.
      String id = TopologyIds.isOf(name, saved.id()) ? saved.id() : TopologyIds.create(name);
      Plan plan = admit(id, name, jsonConf, topology);
      try {
        saved.checkSuccessor(StateLayout.of(plan), request.dropped());
      } catch (RefusedException e) {
        throw Admission.refusal("restore", name, e);
      }
      start(plan, resumed, jar, () -> Optional.of(new Restore(path, request.dropped())));
      return;
    }
    Plan fresh =
        admit(
            Objects.requireNonNullElseGet(request.id(), () -> TopologyIds.create(name)),
            name,
            jsonConf,
            topology);
    if (request.startsEmpty() || cluster.hosting() == Hosting.EMBEDDED) {
      start(fresh, control, jar, Optional::empty);
      return;
    }
    // Storm's Kafka spouts go on from their commits only under the id that made them.
    Optional<LastRun> last = Resumption.lastRun(cluster, name);
    Plan plan = last.map(run -> withId(fresh, run.id())).orElse(fresh);
    Resumption resumption = new Resumption(cluster, plan, request.dropped());
    start(plan, last.isPresent() ? resumed : control, jar, resumption::decide);
  }

  private static void requireFit(StateRequest request, String name)
      throws InvalidTopologyException {
    String problem = null;
    if (request.listedAs() != null && !request.listedAs().equals(name)) {
      problem =
          "The file lists this main as '%s'. Correct that name, or give it the arguments that make it submit only that one."
              .formatted(request.listedAs());
    } else if (request.id() != null && !TopologyIds.isOf(name, request.id())) {
      problem = "%s must be its name and two numbers, as on Storm.".formatted(GaleKeys.TOPOLOGY_ID);
    }
    if (problem != null) {
      throw Admission.refusal("run", name, new RefusedException(problem));
    }
  }

  private Plan admit(String id, String name, String jsonConf, StormTopology topology)
      throws InvalidTopologyException {
    return limits().withFixedHeap(admission.admit(id, name, jsonConf, topology));
  }

  private void start(
      Plan plan, Control control, @Nullable SentJar jar, Supplier<Optional<Restore>> state)
      throws AlreadyAliveException, InvalidTopologyException, AuthorizationException {
    try (var unused = limits().leaseOwnerOf(plan)) {
      limits().check("run", plan);
      lifecycle.start(plan, control, jar, state);
    }
  }

  private OwnerLimits limits() {
    return new OwnerLimits(clusterConf, topologies);
  }

  private static Plan withId(Plan plan, String id) {
    Map<String, Object> conf = new HashMap<>(plan.submission().conf());
    conf.put(Config.STORM_ID, id);
    return RunningTopology.planOf(new Submission(conf, plan.submission().topology()));
  }

  private void upgrade(
      StateRequest request,
      String name,
      @Nullable SentJar jar,
      String jsonConf,
      StormTopology topology)
      throws AlreadyAliveException, InvalidTopologyException, AuthorizationException {
    RunningTopology running =
        topologies.findByName(name).filter(found -> name.equals(request.upgrades())).orElse(null);
    if (running == null) {
      throw Admission.refusal(
          "upgrade",
          String.valueOf(request.upgrades()),
          new RefusedException(
              name.equals(request.upgrades())
                  ? "It is not running. Submit it with 'gale jar'."
                  : "The main submits '"
                      + name
                      + "'. Give it the arguments that make it submit only this one."));
    }
    Plan next = admit(running.id(), name, jsonConf, topology);
    try {
      ZooKeeperChoice.requireSameFor(running.submission(), next.submission());
      ProviderState.requireSameTasks(running.plan(), next);
    } catch (RefusedException e) {
      throw Admission.refusal("upgrade", name, e);
    }
    Duration wait = Objects.requireNonNullElseGet(request.drain(), running::defaultWait);
    try (var unused = limits().leaseOwnerOf(next)) {
      limits().check("upgrade", next);
      lifecycle.withCheckedJars(
          "upgrade", next, jar, jars -> rebalancer.upgrade(next, jars, request.dropped(), wait));
    }
  }

  /** Checks them too. Thrift leaves both the credentials and their map optional. */
  public static Map<String, String> entriesOf(@Nullable Credentials credentials) {
    Map<String, String> entries =
        credentials == null || !credentials.is_set_creds() ? Map.of() : credentials.get_creds();
    KerberosTickets.check(entries);
    return entries;
  }
}
