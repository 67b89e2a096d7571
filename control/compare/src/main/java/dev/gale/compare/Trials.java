package dev.gale.compare;

import dev.gale.bridge.client.Comparer.Request;
import dev.gale.compare.replay.Exchange;
import dev.gale.compare.replay.Outcome;
import dev.gale.compare.replay.Submitted;
import dev.gale.compare.replay.Tracer;
import dev.gale.compare.replay.Trial;
import dev.gale.config.ComponentSettings;
import dev.gale.fleet.storm.SavedTopology;
import dev.gale.zookeeper.LoopbackZooKeeper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.storm.Config;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;

/** Runs a topology in one worker, cut off from all that its config would make it write to. */
record Trials(SavedTopology saved, Roles roles, Request request) {
  /** Plug-ins, and what would lead to production's ZooKeeper, Nimbus or state. */
  private static final Pattern LEFT_OUT =
      Pattern.compile(
          "storm\\.(id|zookeeper\\..*|metrics\\.reporters|topology\\.submission\\..*|cluster\\.mode|local\\..*)"
              + "|(transactional\\.zookeeper|nimbus|drpc|gale\\.state)\\..*"
              + "|topology\\.(state\\.provider.*|metrics\\.(consumer\\.register|reporters)|auto.*"
              + "|event\\.logger\\.register|blobstore\\.map|submitter\\..*|users|debug|name)");

  private static final int LEAST_SETTLING_SECONDS = 2;
  private static final int LONGEST_AWAITED_SECONDS = 30;

  Outcome record(Engine engine) throws IOException {
    request.progress().accept("Recording what the spouts emit");
    return run(engine, true, Duration.ZERO, "The recording");
  }

  Outcome replay(Engine engine, Duration load) throws IOException {
    request.progress().accept("Replaying on " + engine);
    return run(engine, false, load, "The replay on " + engine);
  }

  private Outcome run(Engine engine, boolean isRecording, Duration load, String name)
      throws IOException {
    Path folder = Files.createTempDirectory(request.folder(), "run-");
    try (LoopbackZooKeeper zooKeeper = LoopbackZooKeeper.start(folder.resolve("zookeeper"), 0)) {
      Exchange.write(
          folder.resolve(Trial.FILE),
          new Trial(
              isRecording,
              zooKeeper.port(),
              Files.createDirectories(request.folder().resolve("samples")).toFile(),
              roles.spouts(),
              roles.batchComponents(),
              roles.idle(isRecording),
              new Trial.Limits(request.tuples(), request.recording(), settling(), load)));
      Exchange.write(
          folder.resolve(Trial.TOPOLOGY_FILE),
          new Submitted(saved.name(), confFor(engine), Utils.thriftSerialize(topologyFor(engine))));
      Child child = new Child(engine.command(folder), folder);
      Outcome outcome = child.await(folder.resolve(Outcome.FILE), Outcome.class, name + " failed");
      if (outcome.failure() != null) {
        throw child.failure(name + " failed. " + outcome.failure());
      }
      return outcome;
    }
  }

  /** A copy without those settings, also where it has some for each component. */
  static Map<String, Object> cutOff(Map<?, ?> settings) {
    Map<String, Object> rest = Exchange.plainConf(settings);
    rest.keySet().removeIf(LEFT_OUT.asMatchPredicate());
    if (rest.get(ComponentSettings.KEY) instanceof Map<?, ?> components) {
      Map<String, Object> each = Exchange.plainConf(components);
      each.replaceAll((id, own) -> own instanceof Map<?, ?> its ? cutOff(its) : own);
      rest.put(ComponentSettings.KEY, each);
    }
    return rest;
  }

  private Map<String, Object> confFor(Engine engine) {
    Map<String, Object> conf = cutOff(engine.confOf(saved));
    // Ackers follow the workers, and the ids of all other tasks follow them.
    conf.putIfAbsent(
        Config.TOPOLOGY_ACKER_EXECUTORS, ObjectReader.getInt(conf.get(Config.TOPOLOGY_WORKERS), 1));
    conf.put(Config.TOPOLOGY_WORKERS, 1);
    conf.put(Config.TOPOLOGY_EVENTLOGGER_EXECUTORS, 0);
    conf.put(Config.TOPOLOGY_AUTO_TASK_HOOKS, List.of(Tracer.class.getName()));
    return conf;
  }

  private StormTopology topologyFor(Engine engine) {
    StormTopology topology = engine.topologyOf(saved);
    topology.unset_worker_hooks();
    for (String id : StormCommon.allComponents(topology).keySet()) {
      Map<String, Object> conf = cutOff(Roles.confOf(topology, id));
      if (roles.spouts().contains(id)) {
        // A bolt that holds its acks would keep a part of the sample from being replayed.
        conf.put(Config.TOPOLOGY_MAX_SPOUT_PENDING, Integer.MAX_VALUE / 1024);
      }
      Utils.getComponentCommon(topology, id).set_json_conf(JSONValue.toJSONString(conf));
    }
    return topology;
  }

  /** Long enough for a tick or a window to come, if that is not too long. */
  private Duration settling() {
    if (request.settling() != null) {
      return request.settling();
    }
    int checkpointMillis =
        ObjectReader.getInt(saved.conf().get(Config.TOPOLOGY_STATE_CHECKPOINT_INTERVAL), 0);
    // Each may have to wait for the one before it.
    int all =
        IntStream.concat(
                IntStream.of(checkpointMillis / 1000),
                saved.topology().get_bolts().keySet().stream()
                    .filter(id -> !roles.isTridents(id))
                    .mapToInt(id -> roles.clockSecondsOf(id, saved.conf())))
            .filter(seconds -> seconds <= LONGEST_AWAITED_SECONDS)
            .sum();
    return Duration.ofSeconds(Math.min(all, 2 * LONGEST_AWAITED_SECONDS) + LEAST_SETTLING_SECONDS);
  }
}
