package dev.gale.client;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.client.TopologyCommands.Watch;
import java.io.PrintStream;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.storm.generated.ExecutorStats;
import org.apache.storm.generated.ExecutorSummary;
import org.apache.storm.generated.GetInfoOptions;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.NumErrorsChoice;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.TopologyInfo;
import org.apache.storm.utils.Utils;

/** {@code storm monitor}. As there, the first line holds all that was counted before it. */
record ThroughputMonitor(
    Nimbus.Iface nimbus, String topology, Watch watch, boolean json, PrintStream out) {
  private static final String RULE = "-".repeat(18);

  void run() throws InterruptedException {
    TopologyInfo info = fetch();
    Set<String> components = new TreeSet<>();
    info.get_executors().forEach(executor -> components.add(executor.get_component_id()));
    String component = watch.component();
    if (component == null) {
      printComponents(components);
      return;
    }
    requireAmong(components, "component", component);
    StormTopology graph = Refusals.get(() -> nimbus.getTopology(info.get_id()));
    requireAmong(
        Utils.getComponentCommon(graph, component).get_streams().keySet(),
        "stream",
        watch.stream());
    poll(component);
  }

  private void poll(String component) throws InterruptedException {
    if (!json) {
      out.println(
          "topology\tcomponent\tparallelism\tstream\ttime-diff ms\t%s\tthroughput (Kt/s)"
              .formatted(counted()));
    }
    long before = 0;
    long millis = 0;
    while (!out.checkError()) {
      long start = System.nanoTime();
      List<ExecutorSummary> executors =
          fetch().get_executors().stream()
              .filter(executor -> executor.get_component_id().equals(component))
              .toList();
      long total = total(executors);
      // Counts start again when workers do.
      printRow(component, executors.size(), millis, total < before ? total : total - before);
      before = total;
      Thread.sleep(Math.max(0, watch.interval().toMillis() - millisSince(start)));
      millis = millisSince(start);
    }
  }

  private long total(List<ExecutorSummary> executors) {
    return executors.stream()
        .map(ExecutorSummary::get_stats)
        .filter(Objects::nonNull)
        .map(watch.transferred() ? ExecutorStats::get_transferred : ExecutorStats::get_emitted)
        .mapToLong(
            windows -> windows.getOrDefault(":all-time", Map.of()).getOrDefault(watch.stream(), 0L))
        .sum();
  }

  private void printRow(String component, int parallelism, long millis, long tuples) {
    Map<String, Object> row = new LinkedHashMap<>();
    row.put("topology", topology);
    row.put("component", component);
    row.put("parallelism", parallelism);
    row.put("stream", watch.stream());
    row.put("millis", millis);
    row.put(counted(), tuples);
    row.put("thousandsPerSecond", millis == 0 ? 0.0 : (double) tuples / millis);
    out.println(
        json
            ? Json.of(row)
            : row.values().stream().map(String::valueOf).collect(Collectors.joining("\t")));
  }

  private void printComponents(Set<String> components) {
    if (json) {
      out.println(Json.of(List.copyOf(components)));
      return;
    }
    out.println("Available components for " + topology + " :");
    out.println(RULE);
    components.forEach(out::println);
    out.println(RULE);
    out.println("Please use -m to specify one component");
  }

  private TopologyInfo fetch() {
    GetInfoOptions options = new GetInfoOptions();
    options.set_num_err_choice(NumErrorsChoice.NONE);
    return Refusals.get(() -> nimbus.getTopologyInfoByNameWithOpts(topology, options));
  }

  private String counted() {
    return watch.transferred() ? "transferred" : "emitted";
  }

  private static void requireAmong(Set<String> known, String kind, String name) {
    if (!known.contains(name)) {
      throw new RefusedException(
          "There is no %s '%s'. Choose from: %s."
              .formatted(kind, name, String.join(", ", new TreeSet<>(known))));
    }
  }

  private static long millisSince(long nanoTime) {
    return Duration.ofNanos(System.nanoTime() - nanoTime).toMillis();
  }
}
