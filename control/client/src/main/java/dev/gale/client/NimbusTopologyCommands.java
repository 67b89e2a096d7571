package dev.gale.client;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.Deadline;
import dev.gale.bridge.RefusedException;
import dev.gale.bridge.client.TopologyCommands;
import dev.gale.bridge.client.TopologyCommands.LoggerLevel;
import dev.gale.bridge.client.TopologyCommands.Watch;
import dev.gale.bridge.health.Verdict;
import dev.gale.config.GaleKeys;
import dev.gale.guard.SecretText;
import dev.gale.nimbus.calls.GaleCall;
import dev.gale.nimbus.calls.NimbusTunable;
import dev.gale.nimbus.calls.Profiler;
import dev.gale.nimbus.topologies.Rebalance;
import dev.gale.profile.Advice;
import dev.gale.profile.Profile;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.StormSubmitter;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.generated.LogConfig;
import org.apache.storm.generated.LogLevel;
import org.apache.storm.generated.LogLevelAction;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.RebalanceOptions;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Storm's topology commands. What they print is worded as Storm's is, for scripts that read it.
 *
 * @param options the {@code -c} settings
 */
record NimbusTopologyCommands(Nimbus.Iface nimbus, Map<String, Object> options, PrintStream out)
    implements TopologyCommands {
  private static final int RENEWAL_WAIT_SECONDS = 2;
  private static final Duration RENEWAL_LIMIT = Duration.ofMinutes(15);

  @Override
  public void list(boolean json) {
    TopologyTable table = new TopologyTable(Verdicts.from(nimbus));
    if (json) {
      table.printJson(out);
    } else {
      table.printText(out, /* isTerminal= */ Terminal.isThere());
    }
  }

  @Override
  public Map<String, Verdict> verdicts() {
    return Verdicts.byName(Verdicts.from(nimbus));
  }

  @Override
  public void kill(String name, @Nullable Integer waitSeconds) {
    KillOptions kill = new KillOptions();
    if (waitSeconds != null) {
      kill.set_wait_secs(waitSeconds);
    }
    Refusals.run(() -> nimbus.killTopologyWithOpts(name, kill));
    out.println("Killed topology: " + name);
  }

  @Override
  public void savepoint(String name, @Nullable String directory) {
    out.println(save(GaleCall.Kind.SAVEPOINT, name, null, directory));
  }

  @Override
  public void killWithSavepoint(
      String name, @Nullable Integer waitSeconds, @Nullable String directory) {
    String path = save(GaleCall.Kind.KILL_WITH_SAVEPOINT, name, waitSeconds, directory);
    Progress.CONSOLE.info("Killed topology: {}", name);
    out.println(path);
  }

  private String save(
      GaleCall.Kind kind, String name, @Nullable Integer waitSeconds, @Nullable String directory) {
    Map<String, @Nullable Object> arguments = new HashMap<>();
    arguments.put("wait", waitSeconds);
    arguments.put("directory", directory);
    try (Progress saving = Progress.of("Saving '" + name + "'")) {
      return Refusals.get(() -> GaleCall.send(nimbus, kind, name, arguments)).text("path");
    }
  }

  @Override
  public void activate(String name) {
    Refusals.run(() -> nimbus.activate(name));
    out.println("Activated topology: " + name);
  }

  @Override
  public void deactivate(String name) {
    Refusals.run(() -> nimbus.deactivate(name));
    out.println("Deactivated topology: " + name);
  }

  @Override
  public void rebalance(String name, Rebalance change) {
    RebalanceOptions rebalance = new RebalanceOptions();
    if (change.waitSeconds() != null) {
      rebalance.set_wait_secs(change.waitSeconds());
    }
    if (change.workers() != null) {
      rebalance.set_num_workers(change.workers());
    }
    change.executors().forEach(rebalance::put_to_num_executors);
    if (change.resourcesJson() != null) {
      Json.parseObject("--resources", change.resourcesJson())
          .forEach((id, own) -> rebalance.put_to_topology_resources_overrides(id, amounts(own)));
    }
    Map<String, Object> conf = new HashMap<>();
    if (change.confJson() != null) {
      conf.putAll(Json.parseObject("--topology-conf", change.confJson()));
    }
    conf.putAll(options);
    // These lead to the server, and are no change to the topology.
    conf.keySet().removeIf(key -> key.startsWith("nimbus."));
    if (!conf.isEmpty()) {
      rebalance.set_topology_conf_overrides(Json.of(conf));
    }
    Refusals.run(() -> nimbus.rebalance(name, rebalance));
    out.println("Topology " + name + " is rebalancing");
  }

  @Override
  public void renew(String name) {
    RebalanceOptions rebalance = new RebalanceOptions();
    rebalance.set_wait_secs(RENEWAL_WAIT_SECONDS);
    rebalance.set_topology_conf_overrides(Json.of(Map.of(GaleKeys.RELOAD, true)));
    Refusals.run(() -> nimbus.rebalance(name, rebalance));
    for (Deadline deadline = Deadline.after(RENEWAL_LIMIT, name);
        !deadline.hasPassed();
        deadline.pause()) {
      TopologySummary summary = Refusals.get(() -> nimbus.getTopologySummaryByName(name));
      if (!summary.get_status().equals("REBALANCING")) {
        if (summary.is_set_sched_status()) {
          throw new ClusterException(summary.get_sched_status(), null);
        }
        return;
      }
    }
    throw new ClusterException("It is still restarting. 'gale list' shows how far it is.", null);
  }

  @Override
  public void monitor(String name, Watch watch, boolean json) throws InterruptedException {
    new ThroughputMonitor(nimbus, name, watch, json, out).run();
  }

  @Override
  public void profile(String name, Duration watch, boolean json, @Nullable Path overrideFile)
      throws IOException {
    Profile profile = Refusals.get(() -> Profiler.profile(nimbus, name, watch));
    out.print(json ? Json.of(profile.toJson()) + "\n" : profile.toText());
    if (overrideFile != null) {
      System.err.println(
          Advice.write(profile, overrideFile)
              ? "gale: To follow the advice, submit the topology again with --override "
                  + overrideFile
              : "gale: The advice changes no setting, so it adds nothing to " + overrideFile);
    }
  }

  @Override
  public void tune(String name, Tuning tuning) throws IOException {
    new TuneDialog(name, tuning, System.in, out).run(new NimbusTunable(nimbus, name));
  }

  @Override
  public void printErrors(String name, boolean json) {
    ErrorReport report = Refusals.get(() -> ErrorReport.ask(nimbus, name));
    out.println(
        json || !Terminal.isThere() ? report.toJson() : report.toText(ZoneId.systemDefault()));
  }

  @Override
  public void setLogLevels(String name, List<LoggerLevel> levels, List<String> loggersToReset) {
    LogConfig config = new LogConfig();
    for (LoggerLevel wanted : levels) {
      LogLevel level = new LogLevel(LogLevelAction.UPDATE);
      level.set_target_log_level(wanted.level());
      level.set_reset_log_level_timeout_secs(wanted.seconds());
      config.put_to_named_logger_level(wanted.logger(), level);
    }
    loggersToReset.forEach(
        logger -> config.put_to_named_logger_level(logger, new LogLevel(LogLevelAction.REMOVE)));
    Refusals.run(() -> nimbus.setLogConfig(idOf(name), config));
    out.println("Log config is sent for topology " + name);
  }

  @Override
  public boolean uploadCredentials(
      String name, Map<String, String> credentials, @Nullable String owner) {
    Map<String, Object> conf =
        Utils.parseJson(Refusals.get(() -> nimbus.getTopologyConf(idOf(name))));
    // That file is on the submitter's machine. Credential plug-ins need this one's.
    conf.remove("java.security.auth.login.config");
    // A mask would replace the secret that a plug-in needs from this machine's storm.yaml.
    conf.values().removeIf(value -> String.valueOf(value).contains(SecretText.MASK));
    boolean uploaded =
        Refusals.get(() -> StormSubmitter.pushCredentials(name, conf, credentials, owner));
    if (uploaded) {
      out.println("Uploaded new creds to topology: " + name);
    }
    return uploaded;
  }

  private String idOf(String name) throws TException {
    return nimbus.getTopologySummaryByName(name).get_id();
  }

  private static Map<String, Double> amounts(@Nullable Object resources) {
    if (!(resources instanceof Map<?, ?> given)
        || !given.values().stream().allMatch(Number.class::isInstance)) {
      throw new RefusedException(
          "--resources must give numbers by component and resource, as in"
              + " {\"split\": {\"topology.component.cpu.pcore.percent\": 50}}.");
    }
    Map<String, Double> amounts = new HashMap<>();
    given.forEach((name, amount) -> amounts.put(name.toString(), ((Number) amount).doubleValue()));
    return amounts;
  }
}
