package dev.gale.web.rest;

import dev.gale.bridge.RefusedException;
import dev.gale.nimbus.GaleNimbus;
import dev.gale.web.http.Fields;
import dev.gale.web.http.Input;
import io.javalin.http.Context;
import java.util.List;
import java.util.Map;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.generated.LogConfig;
import org.apache.storm.generated.LogLevel;
import org.apache.storm.generated.LogLevelAction;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.generated.RebalanceOptions;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.thrift.TException;

/** The requests that steer a topology. */
record Operations(GaleNimbus nimbus) {
  private static final String LEVELS = "namedLoggerLevels";

  Fields activate(Context request) throws TException {
    nimbus.activate(nameIn(request));
    return done(request, "activate");
  }

  Fields deactivate(Context request) throws TException {
    nimbus.deactivate(nameIn(request));
    return done(request, "deactivate");
  }

  Fields kill(Context request) throws TException {
    KillOptions options = new KillOptions();
    options.set_wait_secs(waitIn(request));
    nimbus.killTopologyWithOpts(nameIn(request), options);
    return done(request, "kill");
  }

  Fields rebalance(Context request) throws TException {
    RebalanceOptions options = new RebalanceOptions();
    options.set_wait_secs(waitIn(request));
    Map<?, ?> asked = Input.object("rebalanceOptions", Input.body(request).get("rebalanceOptions"));
    if (asked.get("numWorkers") != null) {
      options.set_num_workers(Input.count("numWorkers", asked.get("numWorkers")));
    }
    Input.object("executors", asked.get("executors"))
        .forEach(
            (component, count) ->
                options.put_to_num_executors(
                    component.toString(), Input.count("The executors of " + component, count)));
    Map<?, ?> conf = Input.object("conf", asked.get("conf"));
    if (!conf.isEmpty()) {
      options.set_topology_conf_overrides(JSONValue.toJSONString(conf));
    }
    nimbus.rebalance(nameIn(request), options);
    return done(request, "rebalance");
  }

  Fields debug(Context request) throws TException {
    String action = request.pathParam("action");
    if (!List.of("enable", "disable").contains(action)) {
      throw new RefusedException("The action must be enable or disable, not " + action + ".");
    }
    int percent = Input.count("The percentage", request.pathParam("percent"));
    String component = request.pathParamMap().get("component");
    nimbus.debug(nameIn(request), component, action.equals("enable"), percent);
    return done(request, "debug/" + action);
  }

  Fields logLevels(Context request) throws NotAliveException {
    nameIn(request); // Nimbus has no way to say that the topology is unknown.
    Fields levels = new Fields();
    nimbus
        .getLogConfig(Input.topologyId(request))
        .get_named_logger_level()
        .forEach(
            (logger, level) ->
                levels.with(
                    logger,
                    new Fields()
                        .with("target_level", level.get_target_log_level())
                        .with("reset_level", level.get_reset_log_level())
                        .with("timeout", level.get_reset_log_level_timeout_secs())
                        .with("timeout_epoch", level.get_reset_log_level_timeout_epoch())));
    return new Fields().with(LEVELS, levels);
  }

  Fields setLogLevels(Context request) throws NotAliveException {
    nameIn(request);
    Map<?, ?> asked = Input.object(LEVELS, Input.body(request).get(LEVELS));
    if (asked.isEmpty()) {
      throw new RefusedException("The body must name a logger under " + LEVELS + ".");
    }
    LogConfig changes = new LogConfig();
    asked.forEach(
        (logger, change) ->
            changes.put_to_named_logger_level(
                logger.toString(), levelOf(Input.object(logger.toString(), change))));
    nimbus.setLogConfig(Input.topologyId(request), changes);
    return logLevels(request);
  }

  private static LogLevel levelOf(Map<?, ?> change) {
    Object target = change.get("target_level");
    if (target == null) {
      return new LogLevel(LogLevelAction.REMOVE);
    }
    LogLevel level = new LogLevel(LogLevelAction.UPDATE);
    level.set_target_log_level(target.toString());
    if (change.get("timeout") != null) {
      level.set_reset_log_level_timeout_secs(Input.count("timeout", change.get("timeout")));
    }
    return level;
  }

  private String nameIn(Context request) throws NotAliveException {
    return nimbus.getTopologySummary(Input.topologyId(request)).get_name();
  }

  private static int waitIn(Context request) {
    return Input.count("The wait time", request.pathParam("wait"));
  }

  private static Fields done(Context request, String operation) {
    return new Fields()
        .with("topologyOperation", operation)
        .with("topologyId", Input.topologyId(request))
        .with("status", "success");
  }
}
