package dev.gale.nimbus.admission;

import dev.gale.bridge.RefusedException;
import dev.gale.plan.Plan;
import dev.gale.plan.PlannedExecutor;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.generated.SharedMemory;
import org.apache.storm.generated.StormTopology;
import org.jspecify.annotations.Nullable;

/** What a topology asks of Storm's resource-aware scheduler, added up by worker. */
final class ResourceHints {
  private static final String MAP = Config.TOPOLOGY_COMPONENT_RESOURCES_MAP;

  /** Storm takes each under a key of its own, or in a map under that key or a short name. */
  enum Resource {
    HEAP_MB(Config.TOPOLOGY_COMPONENT_RESOURCES_ONHEAP_MEMORY_MB, "onheap.memory.mb", 128),
    OFF_HEAP_MB(Config.TOPOLOGY_COMPONENT_RESOURCES_OFFHEAP_MEMORY_MB, "offheap.memory.mb", 0),
    CPU_PERCENT(Config.TOPOLOGY_COMPONENT_CPU_PCORE_PERCENT, "cpu.pcore.percent", 10);

    private final String key;
    private final String shortName;
    private final double byDefault;

    Resource(String key, String shortName, double byDefault) {
      this.key = key;
      this.shortName = shortName;
      this.byDefault = byDefault;
    }

    private @Nullable Double in(Map<String, Object> conf) {
      Map<?, ?> map = conf.get(MAP) instanceof Map<?, ?> given ? given : Map.of();
      for (Object amount : Arrays.asList(map.get(shortName), map.get(key), conf.get(key))) {
        if (amount instanceof Number number) {
          return number.doubleValue();
        }
      }
      return null;
    }

    private double of(SharedMemory shared) {
      return switch (this) {
        case HEAP_MB -> shared.get_on_heap();
        case OFF_HEAP_MB -> shared.get_off_heap_worker() + shared.get_off_heap_node();
        case CPU_PERCENT -> 0;
      };
    }
  }

  private final Map<String, Object> conf;
  private final StormTopology topology;
  private final Map<String, Map<String, Object>> components;

  ResourceHints(Map<String, Object> conf, StormTopology topology) {
    this.conf = conf;
    this.topology = topology;
    components = ConfigAssembly.componentConfs(topology);
  }

  boolean areGiven() {
    return Stream.of(Resource.values()).anyMatch(this::isAsked);
  }

  /** What the worker that needs most needs, or 0 if the topology asks for nothing. */
  double perWorker(Resource resource, Plan plan) {
    if (!isAsked(resource)) {
      return 0;
    }
    return IntStream.range(0, plan.workers())
        .mapToDouble(
            worker ->
                sum(
                    resource,
                    plan.numberedExecutors().stream().filter(e -> e.worker() == worker).toList()))
        .max()
        .orElse(0);
  }

  private boolean isAsked(Resource resource) {
    return amountOf(resource, Map.of()) != resource.byDefault
        || components.values().stream().anyMatch(own -> resource.in(own) != null)
        || sharedBy(components.keySet()).anyMatch(shared -> resource.of(shared) > 0);
  }

  private double sum(Resource resource, List<PlannedExecutor> executors) {
    double sum = 0;
    Set<String> present = new HashSet<>();
    for (PlannedExecutor executor : executors) {
      sum += amountOf(resource, components.getOrDefault(executor.component(), Map.of()));
      present.add(executor.component());
    }
    return sum + sharedBy(present).mapToDouble(resource::of).sum();
  }

  private double amountOf(Resource resource, Map<String, Object> own) {
    Double amount = resource.in(own);
    amount = amount != null ? amount : resource.in(conf);
    return amount != null ? amount : resource.byDefault;
  }

  private Stream<SharedMemory> sharedBy(Set<String> users) {
    if (!topology.is_set_component_to_shared_memory() || !topology.is_set_shared_memory()) {
      return Stream.empty();
    }
    return users.stream()
        .flatMap(
            id -> topology.get_component_to_shared_memory().getOrDefault(id, Set.of()).stream())
        .distinct()
        .flatMap(name -> Stream.ofNullable(topology.get_shared_memory().get(name)));
  }

  /** Changes what a component with the config {@code own} asks for. */
  static void set(Map<String, Object> own, String name, double amount) {
    if (!Double.isFinite(amount) || amount < 0) {
      throw new RefusedException(
          "The resource " + name + " must be 0 or more, not " + amount + ".");
    }
    Resource resource =
        Stream.of(Resource.values())
            .filter(known -> known.key.equals(name) || known.shortName.equals(name))
            .findFirst()
            .orElseThrow(
                () ->
                    new RefusedException(
                        "Gale cannot give a worker the resource '%s'. It knows %s."
                            .formatted(
                                name, Stream.of(Resource.values()).map(r -> r.key).toList())));
    if (own.get(MAP) instanceof Map<?, ?> given) {
      Map<?, ?> others = new HashMap<>(given);
      others.remove(resource.key);
      others.remove(resource.shortName);
      own.put(MAP, others);
    }
    own.put(resource.key, amount);
  }
}
