package dev.gale.plan;

import dev.gale.config.GaleKeys;
import dev.gale.store.Document;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.storm.Config;
import org.apache.storm.Thrift;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/** How large each of the user's spouts and bolts is: all that {@code gale tune} changes. */
public record Shape(SortedMap<String, Size> sizes) {
  public static final String HAS_CHANGED =
      "Another command has changed the topology since it was measured. Tune it again.";

  /**
   * One component.
   *
   * @param maxPending for each task of a spout; 0 for a bolt, or for no limit
   * @param chain its setting {@value GaleKeys#CHAIN}, if it is a bolt and has one
   */
  public record Size(int executors, int tasks, int maxPending, @Nullable Boolean chain) {
    /** With the tasks that they need. None is taken away, so that keys stay where they are. */
    public Size withExecutors(int count) {
      return new Size(count, Math.max(tasks, count), maxPending, chain);
    }

    public Size withMaxPending(int limit) {
      return new Size(executors, tasks, limit, chain);
    }

    public Size unchained() {
      return chain == null ? this : new Size(executors, tasks, maxPending, false);
    }

    private Map<String, Object> toJson() {
      Map<String, Object> json =
          new TreeMap<>(Map.of("executors", executors, "tasks", tasks, "maxPending", maxPending));
      if (chain != null) {
        json.put("chain", chain);
      }
      return json;
    }

    private static Size of(Document json) {
      return new Size(
          (int) json.number("executors"),
          (int) json.number("tasks"),
          (int) json.number("maxPending"),
          json.has("chain") ? json.flag("chain") : null);
    }
  }

  public Shape {
    sizes = Collections.unmodifiableSortedMap(new TreeMap<>(sizes));
  }

  public static Shape of(Plan plan) {
    StormTopology topology = plan.submission().topology();
    SortedMap<String, Size> sizes = new TreeMap<>();
    for (String id : plan.flowOrder()) {
      if (!isInternal(id)) {
        Map<String, Object> conf = ComponentConf.of(plan, id);
        boolean isSpout = topology.get_spouts().containsKey(id);
        int tasks = Collections.frequency(plan.taskToComponent().values(), id);
        int hint = Thrift.getParallelismHint(Utils.getComponentCommon(topology, id));
        int limit = ObjectReader.getInt(conf.get(Config.TOPOLOGY_MAX_SPOUT_PENDING), 0);
        sizes.put(
            id,
            new Size(
                Math.min(hint, tasks),
                tasks,
                isSpout ? Math.max(0, limit) : 0,
                isSpout ? null : (Boolean) conf.get(GaleKeys.CHAIN)));
      }
    }
    return new Shape(sizes);
  }

  /** Whether Storm added it, or Trident. */
  public static boolean isInternal(String component) {
    return Utils.isSystemId(component) || component.startsWith("$");
  }

  public Size sizeOf(String component) {
    return Objects.requireNonNull(sizes.get(component), component);
  }

  public Shape with(String component, Size size) {
    SortedMap<String, Size> changed = new TreeMap<>(sizes);
    changed.put(component, size);
    return new Shape(changed);
  }

  public Map<String, Object> toJson() {
    Map<String, Object> json = new TreeMap<>();
    sizes.forEach((id, size) -> json.put(id, size.toJson()));
    return json;
  }

  /** Reads what {@link #toJson} gave from a field of {@code parent}. */
  public static Shape in(Document parent, String field) {
    return new Shape(new TreeMap<>(parent.entries(field, (all, id) -> Size.of(all.child(id)))));
  }
}
