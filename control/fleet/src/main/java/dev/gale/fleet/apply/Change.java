package dev.gale.fleet.apply;

import dev.gale.bridge.RefusedException;
import dev.gale.config.GaleKeys;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.apache.storm.Config;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;

/** What it takes for a topology to run as its entry says. */
record Change(Kind kind, List<String> reasons) {
  enum Kind {
    NONE,
    SUBMIT,
    UPGRADE,
    REBALANCE,
    KILL
  }

  static Map<?, ?> markIn(Map<String, Object> conf) {
    return conf.get(GaleKeys.APPLIED) instanceof Map<?, ?> mark ? mark : Map.of();
  }

  /** {@code conf} and {@code topology} are of what runs. */
  static Change between(Map<String, Object> conf, StormTopology topology, Entry entry)
      throws IOException {
    Map<?, ?> mark = markIn(conf);
    if (mark.isEmpty()) {
      return new Change(Kind.UPGRADE, List.of("it was last submitted by hand"));
    }
    List<String> reasons = new ArrayList<>();
    entry
        .mark()
        .forEach(
            (part, wanted) -> {
              if (!wanted.equals(mark.get(part))) {
                reasons.add(
                    part.equals(Entry.FLEET)
                        ? "it was in the fleet '" + mark.get(part) + "'"
                        : "other " + part);
              }
            });
    boolean needsUpgrade = !reasons.isEmpty();
    int workers = ObjectReader.getInt(conf.get(Config.TOPOLOGY_WORKERS));
    if (workers != Objects.requireNonNullElse(entry.workers(), workers)) {
      reasons.add("workers from %d to %d".formatted(workers, entry.workers()));
    }
    Map<String, Object> components = StormCommon.allComponents(topology);
    for (Map.Entry<String, Integer> wanted : entry.executors().entrySet()) {
      Object component = components.get(wanted.getKey());
      if (component == null && !needsUpgrade) {
        throw new RefusedException(
            "'%s' has no spout or bolt '%s'. It has: %s."
                .formatted(entry.name(), wanted.getKey(), String.join(", ", components.keySet())));
      }
      if (component != null) {
        int tasks =
            ObjectReader.getInt(StormCommon.componentConf(component).get(Config.TOPOLOGY_TASKS));
        int hint = Utils.getComponentCommon(topology, wanted.getKey()).get_parallelism_hint();
        int executors = Math.min(tasks, Math.max(1, hint));
        if (executors != wanted.getValue()) {
          boolean needsTasks = wanted.getValue() > tasks;
          needsUpgrade |= needsTasks;
          reasons.add(
              "executors %sof '%s' from %d to %d"
                  .formatted(
                      needsTasks ? "and tasks " : "",
                      wanted.getKey(),
                      executors,
                      wanted.getValue()));
        }
      }
    }
    return new Change(
        needsUpgrade ? Kind.UPGRADE : reasons.isEmpty() ? Kind.NONE : Kind.REBALANCE, reasons);
  }

  @Override
  public String toString() {
    return kind.name().toLowerCase(Locale.ROOT) + " (" + String.join("; ", reasons) + ")";
  }
}
