package dev.gale.web.dashboard;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.cluster.JobSnapshot;
import dev.gale.config.OldDefaults;
import dev.gale.config.Origins;
import dev.gale.nimbus.health.TopologyHealth;
import dev.gale.plan.Submission;
import dev.gale.secrets.Secrets;
import dev.gale.web.http.Fields;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.storm.Config;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.shade.net.minidev.json.JSONStyle;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/** The dashboard's tabs of records and text, without the topology's secrets. */
final class Details {
  private Details() {}

  static List<Fields> errors(TopologyHealth found) {
    Secrets secrets = Secrets.of(found.topology().submission());
    return snapshotIn(found).errors().stream()
        .map(
            error ->
                new Fields()
                    .with("component", error.component())
                    .with("millis", error.timeMillis())
                    .with("worker", error.host() + ":" + error.port())
                    .with("stackTrace", secrets.hideIn(error.stackTrace())))
        .toList();
  }

  static List<Fields> checkpoints(TopologyHealth found) {
    return snapshotIn(found).checkpoints().stream()
        .map(
            checkpoint ->
                new Fields()
                    .with("id", checkpoint.id())
                    .with("startedAt", checkpoint.startedAt().toEpochMilli())
                    .with("millis", checkpoint.millis())
                    .with("stage", checkpoint.stage().name()))
        .toList();
  }

  /** Asking the job again would hold a thread for as long as its JobManager is frozen. */
  private static JobSnapshot snapshotIn(TopologyHealth found) {
    JobSnapshot snapshot = found.snapshot();
    if (snapshot == null) {
      throw new ClusterException(found.verdict().reason(), null);
    }
    return snapshot;
  }

  /** The topology's settings, and then each component's own. */
  static List<Fields> config(Submission submission) {
    Map<String, Object> conf = submission.conf();
    // As JSON, which is how the topology's values have travelled.
    Map<String, Object> defaults =
        Utils.parseJson(
            JSONValue.toJSONString(
                Utils.merge(OldDefaults.askedBy(conf), Utils.readDefaultConfig())));
    List<Fields> rows = new ArrayList<>();
    new TreeMap<>(conf)
        .forEach(
            (key, value) -> {
              boolean isDefault = Objects.equals(value, defaults.get(key));
              String file = isDefault ? "defaults.yaml" : "storm.yaml";
              if (!key.equals(Origins.KEY)) {
                rows.add(row("", key, value, Origins.of(conf, key).orElse(file)));
              }
            });
    StormCommon.allComponents(submission.topology())
        .forEach(
            (id, component) ->
                new TreeMap<>(StormCommon.componentConf(component))
                    .forEach((key, value) -> rows.add(row(id, key, value, originIn(conf, key)))));
    return rows;
  }

  private static String originIn(Map<String, Object> conf, String key) {
    String own = key.equals(Config.TOPOLOGY_TASKS) ? "component or Gale" : "component";
    return Origins.of(conf, key).filter(Origins.OVERRIDE::equals).orElse(own);
  }

  private static Fields row(String component, String key, @Nullable Object value, String origin) {
    return new Fields()
        .with("component", component)
        .with("key", key)
        // As text, since a browser would round a long number.
        .with("json", JSONValue.toJSONString(Secrets.masked(key, value), JSONStyle.LT_COMPRESS))
        .with("origin", origin);
  }
}
