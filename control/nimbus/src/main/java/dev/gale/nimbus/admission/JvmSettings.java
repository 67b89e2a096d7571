package dev.gale.nimbus.admission;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.WorkerSetup;
import dev.gale.bridge.cluster.Hosting;
import dev.gale.config.GaleKeys;
import dev.gale.nimbus.admission.ResourceHints.Resource;
import dev.gale.nimbus.views.ShownConf;
import dev.gale.plan.Plan;
import dev.gale.secrets.Secrets;
import java.io.File;
import java.time.Duration;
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

/** What a topology asks of its workers' JVMs. */
public final class JvmSettings {
  private static final String CLASSPATH_BEGINNING_ENABLED =
      "storm.topology.classpath.beginning.enabled";
  private static final String START_TIMEOUT_SECS = "supervisor.worker.start.timeout.secs";
  private static final int DEFAULT_HEAP_MB = WorkerSetup.DEFAULT.heapMb();

  /** The 128 MB that it is allowed, and room for what that limit does not count. */
  private static final int ROCKSDB_MB = 256;

  /** Storm's own choice is for Java 8, and would fill the disk with a heap dump at each restart. */
  private static final List<String> STORMS_OPTIONS =
      split(Utils.readDefaultConfig().get(Config.WORKER_CHILDOPTS));

  private static final Pattern HEAP_SIZE = Pattern.compile("-Xm[sx](\\d{1,15})([kKmMgG]?)");

  private final Map<String, Object> conf;
  private final ResourceHints hints;

  private JvmSettings(Map<String, Object> conf, StormTopology topology) {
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
      return new JvmSettings(conf, topology).check(hosting);
    } catch (RefusedException | IllegalArgumentException refusedByTheServerToo) {
      return List.of();
    }
  }

  /** Returns warnings, and throws {@link RefusedException} where results would differ. */
  public static List<String> check(Hosting hosting, Plan plan) {
    return new JvmSettings(plan.submission().conf(), plan.submission().topology()).check(hosting);
  }

  public static WorkerSetup setupOf(Plan plan) {
    return new JvmSettings(plan.submission().conf(), plan.submission().topology()).setup(plan);
  }

  private List<String> check(Hosting hosting) {
    List<String> warnings = hosting == Hosting.EMBEDDED ? checkEmbedded() : checkOwnJvm();
    return Stream.concat(warnings.stream(), new DaemonFeatures(conf).check(hosting).stream())
        .toList();
  }

  private List<String> checkEmbedded() {
    return noEffect(
        Stream.of(
                Config.TOPOLOGY_WORKER_CHILDOPTS,
                Config.TOPOLOGY_WORKER_GC_CHILDOPTS,
                Config.TOPOLOGY_ENVIRONMENT,
                Config.TOPOLOGY_CLASSPATH,
                Config.TOPOLOGY_CLASSPATH_BEGINNING,
                GaleKeys.WORKER_JAVA_HOME)
            .filter(this::isSet)
            .toList(),
        "workers run in this JVM. Use GALE_JAVA_OPTS, environment variables or --jars instead.");
  }

  private List<String> checkOwnJvm() {
    for (String name : environment().keySet()) {
      if (name.isEmpty() || name.contains("=")) {
        throw new RefusedException(
            "topology.environment cannot set '%s', which no variable can be named."
                .formatted(name));
      }
    }
    return noEffect(
        isSet(Config.TOPOLOGY_CLASSPATH_BEGINNING) && !allowsClassPathBeginning()
            ? List.of(Config.TOPOLOGY_CLASSPATH_BEGINNING)
            : List.of(),
        CLASSPATH_BEGINNING_ENABLED + " is not true.");
  }

  private boolean allowsClassPathBeginning() {
    return Boolean.TRUE.equals(conf.get(CLASSPATH_BEGINNING_ENABLED));
  }

  private static List<String> noEffect(List<String> settings, String why) {
    return settings.isEmpty()
        ? List.of()
        : List.of(String.join(", ", settings) + ": no effect, as " + why);
  }

  /** Storm's default scheduler ignores hints, so they may be too low: they only ever add. */
  private WorkerSetup setup(Plan plan) {
    int heapMb = megabytes(Config.WORKER_HEAP_MEMORY_MB);
    boolean isHeapNamed =
        heapMb != DEFAULT_HEAP_MB || Boolean.TRUE.equals(conf.get(GaleKeys.WORKER_HEAP_FIXED));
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
    int initialHeapMb = 0;
    for (String option : optionKeys().stream().flatMap(key -> optionsOf(key).stream()).toList()) {
      Matcher size = HEAP_SIZE.matcher(option);
      if (size.matches() && option.startsWith("-Xmx")) {
        heapMb = megabytesOf(size);
        isHeapNamed = true;
      } else {
        initialHeapMb = size.matches() ? megabytesOf(size) : initialHeapMb;
        options.add(option);
      }
    }
    // The JVM would refuse to start with less than it is told to begin with.
    heapMb = Math.max(heapMb, initialHeapMb);
    List<String> secrets = Secrets.of(plan.submission()).values().all();
    return new WorkerSetup(
        heapMb, offHeapMb, cores, options, environment(), jvm(isHeapNamed), secrets);
  }

  private Map<String, String> environment() {
    Map<String, String> environment = new HashMap<>();
    if (conf.get(Config.TOPOLOGY_ENVIRONMENT) instanceof Map<?, ?> variables) {
      variables.forEach((name, value) -> environment.put(name.toString(), String.valueOf(value)));
    }
    return environment;
  }

  private WorkerSetup.Jvm jvm(boolean isHeapNamed) {
    return new WorkerSetup.Jvm(
        isHeapNamed,
        (String) conf.get(GaleKeys.WORKER_JAVA_HOME),
        allowsClassPathBeginning() ? pathsOf(Config.TOPOLOGY_CLASSPATH_BEGINNING) : List.of(),
        pathsOf(Config.TOPOLOGY_CLASSPATH),
        String.join(File.pathSeparator, pathsOf("java.library.path")),
        limits());
  }

  private List<String> pathsOf(String key) {
    return ObjectReader.getStrings(conf.get(key)).stream().filter(path -> !path.isBlank()).toList();
  }

  private WorkerSetup.Limits limits() {
    WorkerSetup.Limits byDefault = WorkerSetup.Limits.DEFAULT;
    // As on Storm, a topology can only lengthen the cluster's timeout, and only so far.
    int asked =
        Math.min(
            number(Config.TOPOLOGY_WORKER_TIMEOUT_SECS, 0),
            number(Config.WORKER_MAX_TIMEOUT_SECS, Integer.MAX_VALUE));
    return new WorkerSetup.Limits(
        Duration.ofSeconds(number(START_TIMEOUT_SECS, byDefault.start().toSeconds())),
        Duration.ofSeconds(
            Math.max(
                asked,
                number(Config.SUPERVISOR_WORKER_TIMEOUT_SECS, byDefault.silence().toSeconds()))),
        Duration.ofSeconds(
            number(Config.SUPERVISOR_WORKER_SHUTDOWN_SLEEP_SECS, byDefault.shutdown().toSeconds())),
        number(GaleKeys.WORKER_MAX_THREADS, byDefault.threads()),
        number(GaleKeys.WORKER_MAX_OPEN_FILES, byDefault.openFiles()));
  }

  private int number(String key, long byDefault) {
    return conf.get(key) instanceof Number given
        ? (int) Math.min(Integer.MAX_VALUE, given.longValue())
        : (int) byDefault;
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
