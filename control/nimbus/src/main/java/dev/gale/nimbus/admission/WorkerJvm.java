package dev.gale.nimbus.admission;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.WorkerSetup;
import dev.gale.bridge.cluster.Hosting;
import dev.gale.nimbus.admission.ResourceHints.Resource;
import dev.gale.nimbus.views.ShownConf;
import dev.gale.plan.Plan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/** What a topology asks of its workers' JVMs, and how much of that a cluster can give. */
public final class WorkerJvm {
  private static final int DEFAULT_HEAP_MB = WorkerSetup.DEFAULT.heapMb();

  /** The 128 MB that it is allowed, and room for what that limit does not count. */
  private static final int ROCKSDB_MB = 256;

  private static final List<String> HEAP_KEYS =
      List.of(Config.WORKER_HEAP_MEMORY_MB, Config.TOPOLOGY_WORKER_MAX_HEAP_SIZE_MB);

  /** Storm's own choice of flags logs to a folder that only its supervisors make. */
  private static final List<String> STORMS_OPTIONS =
      split(Utils.readDefaultConfig().get(Config.WORKER_CHILDOPTS));

  private static final Pattern MAX_HEAP = Pattern.compile("-Xmx(\\d{1,15})([kKmMgG]?)");
  private static final Pattern IN_ARTIFACTS = Pattern.compile("[=:]artifacts(/|$)");
  private static final Pattern PER_WORKER = Pattern.compile("%(ID|WORKER-ID|WORKER-PORT)%");
  private static final Pattern CHANGES_RESULTS =
      Pattern.compile(
          "-D|-javaagent|-agentlib|-agentpath|-Xrun|-Xbootclasspath|-cp$|-classpath|--class-path"
              + "|--module-path|--patch-module|--add-modules");

  private final Map<String, Object> conf;
  private final ResourceHints hints;

  private WorkerJvm(Map<String, Object> conf, StormTopology topology) {
    this.conf = conf;
    hints = new ResourceHints(conf, topology);
  }

  /**
   * The server's warnings about a submission, worked out in the client, as Thrift's reply has no
   * room for them. Refusals come from the server.
   *
   * @param nimbusConf the server's answer to {@code getNimbusConf}
   */
  public static List<String> warnings(
      Map<String, Object> nimbusConf, String jsonConf, StormTopology topology) {
    try {
      Map<String, Object> submitted = Admission.parse("Its config", jsonConf);
      Map<String, Object> conf = Utils.merge(nimbusConf, submitted);
      conf.putAll(new ConfigAssembly(Map.of(), Map.of()).withOverridesFrom(submitted).overrides());
      Hosting hosting = Hosting.valueOf(String.valueOf(nimbusConf.get(ShownConf.HOSTING)));
      return new WorkerJvm(conf, topology).check(hosting);
    } catch (RefusedException | IllegalArgumentException refusedByTheServerToo) {
      return List.of();
    }
  }

  /** Returns warnings, and throws {@link RefusedException} where results would differ. */
  public static List<String> check(Hosting hosting, Plan plan) {
    return new WorkerJvm(plan.submission().conf(), plan.submission().topology()).check(hosting);
  }

  public static WorkerSetup setupOf(Plan plan) {
    return new WorkerJvm(plan.submission().conf(), plan.submission().topology()).setup(plan);
  }

  private List<String> check(Hosting hosting) {
    if (hosting != Hosting.EMBEDDED && isSet(Config.TOPOLOGY_CLASSPATH)) {
      throw new RefusedException(
          "Gale does not add topology.classpath to a worker's class path. Remove the setting, and"
              + " pass the jars with --jars.");
    }
    List<String> warnings =
        switch (hosting) {
          case EMBEDDED -> checkEmbedded();
          case LOCAL_CLUSTER, SESSION -> checkShared();
          case DEDICATED -> checkDedicated();
        };
    return Stream.concat(warnings.stream(), new DaemonFeatures(conf).check(hosting).stream())
        .toList();
  }

  private List<String> checkEmbedded() {
    return noEffect(
        Stream.of(
                Config.TOPOLOGY_WORKER_CHILDOPTS,
                Config.TOPOLOGY_WORKER_GC_CHILDOPTS,
                Config.TOPOLOGY_ENVIRONMENT,
                Config.TOPOLOGY_CLASSPATH)
            .filter(this::isSet)
            .toList(),
        "workers run in this JVM. Use GALE_JAVA_OPTS, environment variables or --jars instead.");
  }

  private List<String> checkShared() {
    if (isSet(Config.TOPOLOGY_ENVIRONMENT)) {
      throw cannotShare(
          Config.TOPOLOGY_ENVIRONMENT, "sets variables", "start the TaskManagers with them");
    }
    List<String> ignored = new ArrayList<>();
    for (String key : optionKeys()) {
      for (String option : optionsOf(key)) {
        if (CHANGES_RESULTS.matcher(option).lookingAt()) {
          String withoutValue = option.replaceFirst("(?s)=.*", "");
          throw cannotShare(
              key, "has " + withoutValue, "give it to Flink in env.java.opts.taskmanager");
        }
      }
      if (!optionsOf(key).isEmpty()) {
        ignored.add(key);
      }
    }
    HEAP_KEYS.stream().filter(key -> megabytes(key) != DEFAULT_HEAP_MB).forEach(ignored::add);
    if (hints.areGiven()) {
      ignored.add("memory and CPU loads");
    }
    return noEffect(
        ignored,
        "workers run in TaskManagers that other topologies share. Size those with Flink's options.");
  }

  private static RefusedException cannotShare(String key, String what, String wayOut) {
    return new RefusedException(
        ("%s %s, which it would not get: its workers run in TaskManagers that other topologies"
                + " share. Take that out of the setting (--override does so without a rebuild) and"
                + " %s, or run the topology on YARN or Kubernetes.")
            .formatted(key, what, wayOut));
  }

  private List<String> checkDedicated() {
    List<String> warnings = new ArrayList<>();
    for (String key : optionKeys()) {
      if (optionsOf(key).stream().anyMatch(IN_ARTIFACTS.asPredicate())) {
        warnings.add(
            key + ": options that write to artifacts/ are left out, as workers have none.");
      }
      if (optionsOf(key).stream().anyMatch(PER_WORKER.asPredicate())) {
        warnings.add(
            key
                + ": all workers get the same options, so %ID%, %WORKER-PORT% and %WORKER-ID% are"
                + " those of the first in each. Two on one host cannot both open such a port.");
      }
    }
    return warnings;
  }

  private static List<String> noEffect(List<String> settings, String why) {
    return settings.isEmpty()
        ? List.of()
        : List.of(String.join(", ", settings) + ": no effect, as " + why);
  }

  /** Storm's default scheduler ignores hints, so they may be too low: they only ever add. */
  private WorkerSetup setup(Plan plan) {
    int heapMb = megabytes(Config.WORKER_HEAP_MEMORY_MB);
    if (megabytes(Config.TOPOLOGY_WORKER_MAX_HEAP_SIZE_MB) > DEFAULT_HEAP_MB) {
      heapMb = Math.max(heapMb, megabytes(Config.TOPOLOGY_WORKER_MAX_HEAP_SIZE_MB));
    }
    heapMb = Math.max(heapMb, (int) Math.ceil(hints.perWorker(Resource.HEAP_MB, plan)));
    int offHeapMb = (int) Math.ceil(hints.perWorker(Resource.OFF_HEAP_MB, plan));
    if (!plan.state().managed().isEmpty()) {
      offHeapMb += ROCKSDB_MB;
    }
    double cores = Math.max(1, hints.perWorker(Resource.CPU_PERCENT, plan) / 100);

    List<String> options = new ArrayList<>();
    for (String option : expandedOptions(plan.id(), heapMb, offHeapMb)) {
      Matcher maxHeap = MAX_HEAP.matcher(option);
      if (maxHeap.matches()) {
        heapMb = megabytesOf(maxHeap);
      } else if (!option.startsWith("-Xms") && !IN_ARTIFACTS.matcher(option).find()) {
        options.add(option);
      }
    }
    if (options.stream().anyMatch(option -> option.startsWith("-XX:"))) {
      options.add(0, "-XX:+IgnoreUnrecognizedVMOptions"); // As on Storm, for flags of older JVMs.
    }
    Map<String, String> environment = new HashMap<>();
    if (conf.get(Config.TOPOLOGY_ENVIRONMENT) instanceof Map<?, ?> variables) {
      variables.forEach((name, value) -> environment.put(name.toString(), String.valueOf(value)));
    }
    return new WorkerSetup(heapMb, offHeapMb, cores, options, environment);
  }

  private List<String> expandedOptions(String id, int heapMb, int offHeapMb) {
    String port = Integer.toString(Plan.portOf(0));
    return optionKeys().stream()
        .flatMap(key -> optionsOf(key).stream())
        .map(
            option ->
                option
                    .replace("%HEAP-MEM%", Integer.toString(heapMb))
                    .replace("%OFF-HEAP-MEM%", Integer.toString(offHeapMb))
                    .replace("%LIMIT-MEM%", Integer.toString(heapMb + offHeapMb))
                    .replace("%ID%", port)
                    .replace("%WORKER-PORT%", port)
                    .replace("%WORKER-ID%", id + "-" + port)
                    .replace("%TOPOLOGY-ID%", id))
        .toList();
  }

  /** In the order of Storm's command line, where the last flag wins. */
  private List<String> optionKeys() {
    return List.of(
        Config.WORKER_CHILDOPTS,
        Config.TOPOLOGY_WORKER_CHILDOPTS,
        conf.get(Config.TOPOLOGY_WORKER_GC_CHILDOPTS) != null
            ? Config.TOPOLOGY_WORKER_GC_CHILDOPTS
            : Config.WORKER_GC_CHILDOPTS);
  }

  private List<String> optionsOf(String key) {
    List<String> options = new ArrayList<>(split(conf.get(key)));
    if (key.equals(Config.WORKER_CHILDOPTS)) {
      options.removeAll(STORMS_OPTIONS);
    }
    return options;
  }

  /** Text is split at spaces, and a list's entries are taken whole. */
  private static List<String> split(@Nullable Object setting) {
    Stream<String> options =
        setting instanceof String text
            ? Stream.of(text.split("\\s+"))
            : ConfigAssembly.entriesOf(setting).stream().map(String::valueOf);
    return options.filter(option -> !option.isBlank()).toList();
  }

  private static int megabytesOf(Matcher size) {
    double perUnit =
        switch (size.group(2).toLowerCase(Locale.ROOT)) {
          case "g" -> 1024;
          case "m" -> 1;
          case "k" -> 1.0 / 1024;
          default -> 1.0 / 1024 / 1024;
        };
    return (int) Math.ceil(Long.parseLong(size.group(1)) * perUnit);
  }

  private int megabytes(String key) {
    return (int) Math.ceil(ObjectReader.getDouble(conf.get(key), (double) DEFAULT_HEAP_MB));
  }

  private boolean isSet(String key) {
    Object value = conf.get(key);
    return value != null && !List.of("", List.of(), Map.of()).contains(value);
  }
}
