package dev.gale.client;

import dev.gale.bridge.Deployment;
import dev.gale.bridge.RefusedException;
import dev.gale.bridge.client.Explainer;
import dev.gale.bridge.cluster.Hosting;
import dev.gale.explain.Explanation;
import dev.gale.nimbus.admission.DryRun;
import dev.gale.plan.Plan;
import dev.gale.plan.Submission;
import java.io.PrintStream;
import java.util.HashMap;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.NimbusClient;
import org.apache.storm.utils.NimbusLeaderNotFoundException;
import org.apache.storm.utils.Utils;

/** Explains what a main has submitted, or what a real Nimbus runs. It only reads from that. */
record StormExplainer(Map<String, Object> clientConf) implements Explainer {
  @Override
  public String explain(Deployment deployment, Hosting hosting, boolean asGraphviz) {
    try {
      return Explanation.of(
          Plan.of(Submission.fromBytes(deployment.submission())), hosting, asGraphviz);
    } catch (InvalidTopologyException e) {
      throw new RefusedException(e.get_msg(), e);
    }
  }

  @Override
  public boolean explainRunning(Hosting hosting, PrintStream out) {
    Map<String, Object> failFast =
        Utils.merge(clientConf, Map.of(Config.STORM_NIMBUS_RETRY_TIMES, 0));
    try (NimbusClient client = NimbusClient.Builder.withConf(failFast).build()) {
      Nimbus.Iface nimbus = client.getClient();
      DryRun dryRun = new DryRun(Utils.parseJson(nimbus.getNimbusConf()), hosting);
      boolean wouldAllRun = true;
      var running = nimbus.getTopologySummaries();
      for (TopologySummary topology : running) {
        wouldAllRun &= explain(nimbus, topology, dryRun, out);
      }
      out.printf("Topologies on that cluster: %d.%n", running.size());
      return wouldAllRun;
    } catch (NimbusLeaderNotFoundException | TException e) {
      throw new RefusedException(
          "Cannot read the topologies of the Nimbus at %s, port %s: %s"
              .formatted(
                  clientConf.get(Config.NIMBUS_SEEDS),
                  clientConf.get(Config.NIMBUS_THRIFT_PORT),
                  e.getMessage()),
          e);
    }
  }

  private static boolean explain(
      Nimbus.Iface nimbus, TopologySummary topology, DryRun dryRun, PrintStream out)
      throws TException {
    String id = topology.get_id();
    try {
      Plan plan =
          dryRun.admit(
              id,
              topology.get_name(),
              asSubmitted(nimbus.getTopologyConf(id)),
              nimbus.getUserTopology(id));
      out.println(Explanation.of(plan, dryRun.hosting(), false));
      return true;
    } catch (InvalidTopologyException refusal) {
      out.println(refusal.get_msg() + "\n");
      return false;
    } catch (NotAliveException killedMeanwhile) {
      return true;
    }
  }

  /** Nimbus keeps the list of Kryo registrations as a map, which no submit may hold. */
  private static String asSubmitted(String storedConf) {
    Map<String, Object> conf = new HashMap<>(Utils.parseJson(storedConf));
    if (conf.get(Config.TOPOLOGY_KRYO_REGISTER) instanceof Map<?, ?> serializers) {
      conf.put(
          Config.TOPOLOGY_KRYO_REGISTER,
          serializers.entrySet().stream()
              .map(e -> e.getValue() == null ? e.getKey() : Map.of(e.getKey(), e.getValue()))
              .toList());
    }
    return JSONValue.toJSONString(conf);
  }
}
