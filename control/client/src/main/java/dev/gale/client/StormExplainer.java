package dev.gale.client;

import dev.gale.bridge.Deployment;
import dev.gale.bridge.RefusedException;
import dev.gale.bridge.client.Explainer;
import dev.gale.bridge.client.StormAddress;
import dev.gale.bridge.client.StormTopologyFacts;
import dev.gale.bridge.cluster.Hosting;
import dev.gale.explain.Explanation;
import dev.gale.fleet.migrate.Survey;
import dev.gale.fleet.storm.StormNimbus;
import dev.gale.plan.Plan;
import dev.gale.plan.Submission;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.storm.generated.InvalidTopologyException;

/** Explains what a main has submitted, or what a real Nimbus runs. It only reads from that. */
record StormExplainer(Map<String, Object> clusterConf) implements Explainer {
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
  public void survey(
      StormAddress storm,
      List<String> names,
      Hosting hosting,
      Consumer<StormTopologyFacts> reader) {
    Refusals.run(
        () -> new Survey(new StormNimbus(storm), clusterConf, hosting).forEach(names, reader));
  }
}
