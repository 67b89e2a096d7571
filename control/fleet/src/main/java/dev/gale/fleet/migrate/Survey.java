package dev.gale.fleet.migrate;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.RefusedException;
import dev.gale.bridge.client.StormTopologyFacts;
import dev.gale.bridge.client.StormTopologyFacts.Cost;
import dev.gale.bridge.cluster.Hosting;
import dev.gale.explain.Explanation;
import dev.gale.fleet.Failures;
import dev.gale.fleet.storm.Executor;
import dev.gale.fleet.storm.GaleSubmission;
import dev.gale.fleet.storm.Listed;
import dev.gale.fleet.storm.SavedTopology;
import dev.gale.fleet.storm.StormNimbus;
import dev.gale.nimbus.admission.DryRun;
import dev.gale.plan.Plan;
import dev.gale.serialized.SerializedParts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.storm.Config;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.shade.org.apache.commons.io.FileUtils;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;

/**
 * Finds out how a Storm cluster's topologies would fare on Gale. It only reads from Storm, and runs
 * none of their code.
 *
 * @param galeConf the config of the Gale that they would move to
 */
public record Survey(StormNimbus storm, Map<String, Object> galeConf, Hosting hosting) {
  /** Storm's default, where no setting gives the heap. */
  private static final int WORKER_HEAP_MB = 768;

  /** With no names, those that are not being killed. One topology's jars are on disk at a time. */
  public void forEach(List<String> names, Consumer<StormTopologyFacts> reader) throws IOException {
    List<Listed> running = storm.list();
    for (String name : names) {
      if (running.stream().noneMatch(listed -> listed.name().equals(name))) {
        throw new RefusedException("Storm runs no topology '" + name + "'.");
      }
    }
    for (Listed listed : running.stream().sorted(Comparator.comparing(Listed::name)).toList()) {
      if (names.isEmpty()
          ? !listed.status().equals(Listed.KILLED)
          : names.contains(listed.name())) {
        Path folder = Files.createTempDirectory("topology-");
        try {
          reader.accept(read(listed, folder));
        } finally {
          FileUtils.deleteDirectory(folder.toFile());
        }
      }
    }
  }

  private StormTopologyFacts read(Listed listed, Path folder) throws IOException {
    try {
      List<Executor> executors = storm.executorsOf(listed.id());
      return factsOf(SavedTopology.download(storm, listed, executors, folder), listed, executors);
    } catch (ClusterException unreadable) {
      return new StormTopologyFacts(
          listed.name(),
          storm.version(),
          List.of(),
          List.of(),
          Failures.describe(unreadable),
          List.of(),
          "",
          costOf(listed, List.of(), storm.clusterConf()));
    }
  }

  StormTopologyFacts factsOf(SavedTopology saved, Listed listed, List<Executor> executors) {
    String refusal = null;
    String explanation = "";
    List<String> risks = new ArrayList<>();
    GaleSubmission submission = new GaleSubmission(saved);
    try {
      submission.requireUnmasked();
      Plan plan =
          new DryRun(galeConf, hosting)
              .admit(
                  saved.id(),
                  saved.name(),
                  JSONValue.toJSONString(submission.conf()),
                  submission.topology());
      explanation = Explanation.of(plan, hosting, false);
      risks.addAll(Explanation.risksOfMigrating(plan));
    } catch (InvalidTopologyException | RefusedException e) {
      refusal = Failures.describe(e);
    }
    Map<String, Object> conf = Utils.merge(saved.clusterConf(), saved.conf());
    if (!ObjectReader.getStrings(conf.get(Config.TOPOLOGY_AUTO_CREDENTIALS)).isEmpty()) {
      risks.add("Nimbus hands out no credentials, so it gets those of the user who moves it.");
    }
    if (Utils.isZkAuthenticationConfiguredStormServer(saved.clusterConf())) {
      risks.add(
          "Storm's ZooKeeper demands a login. Offsets that are kept there need the same one on Gale.");
    }
    return new StormTopologyFacts(
        saved.name(),
        saved.storm(),
        saved.jars(),
        SerializedParts.classesIn(saved.topology()),
        refusal,
        risks,
        explanation,
        costOf(listed, executors, conf));
  }

  private static Cost costOf(Listed listed, List<Executor> executors, Map<String, Object> conf) {
    List<Executor> own =
        executors.stream().filter(it -> !Utils.isSystemId(it.component())).toList();
    return new Cost(
        listed.workers(),
        executors.size(),
        (int)
            executors.stream()
                .filter(it -> it.component().matches("__acker|__eventlogger"))
                .count(),
        listed.memoryMb() > 0 ? listed.memoryMb() : listed.workers() * heapMbIn(conf),
        own.stream().mapToDouble(Executor::executedPerSecond).sum(),
        own.stream().mapToDouble(Executor::busyShare).sum());
  }

  private static long heapMbIn(Map<String, Object> conf) {
    List<String> flags =
        new ArrayList<>(ObjectReader.getStrings(conf.get(Config.TOPOLOGY_WORKER_CHILDOPTS)));
    flags.addAll(ObjectReader.getStrings(conf.get(Config.WORKER_CHILDOPTS)));
    return Math.round(Utils.parseJvmHeapMemByChildOpts(flags, (double) WORKER_HEAP_MB));
  }
}
