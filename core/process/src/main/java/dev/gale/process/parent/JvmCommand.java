package dev.gale.process.parent;

import dev.gale.bridge.CompilerDirective;
import dev.gale.bridge.Deployment;
import dev.gale.bridge.GarbageCollector;
import dev.gale.bridge.WorkerSetup;
import dev.gale.bridge.cluster.Machine;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The flags and the environment of a worker's JVM: Gale's defaults, then the TaskManager's flags,
 * then what Storm's supervisor would give it.
 *
 * @param directory its working directory
 */
record JvmCommand(Deployment deployment, TaskManagerSetup taskManager, int port, Path directory) {
  private static final List<String> DEFAULTS =
      List.of(
          // Options written for Java 8 often name flags that are gone.
          "-XX:+IgnoreUnrecognizedVMOptions",
          JvmFlags.TRIM_NATIVE_HEAP,
          // Any thread may be the one that meets the full heap, and many would carry on.
          "-XX:+ExitOnOutOfMemoryError",
          // Its sampler wakes twenty times a second.
          "-XX:-UsePerfData",
          "-Dsun.misc.unsafe.memory.access=allow",
          // Whatever logging a topology's jar has bundled, its lines reach the worker's log.
          "-Dslf4j.provider=org.apache.logging.slf4j.SLF4JServiceProvider",
          "-Dslf4j.internal.verbosity=WARN",
          "-Dlog4j.provider=org.apache.logging.log4j.core.impl.Log4jProvider",
          "-Dlog4j2.contextSelector=org.apache.logging.log4j.core.selector.BasicContextSelector");

  /** These size the TaskManager, or open a port or a file that two JVMs cannot share. */
  private static final Pattern NOT_INHERITED =
      Pattern.compile(
          "@|-Xm[snx]|-Xlog|-Xrun|-(javaagent|agentlib|agentpath)|-Dcom\\.sun\\.management\\.|-Dlog4j|-Dlog\\.file"
              + "|-XX:(Max(DirectMemory|Metaspace)Size|StartFlightRecording|.Use\\w+GC)");

  private static final String LIBRARY_VARIABLE = "LD_LIBRARY_PATH";

  Path java() {
    String home =
        Objects.requireNonNullElse(setup().jvm().javaHome(), System.getProperty("java.home"));
    Path java = Path.of(home, "bin", "java");
    if (!Files.isExecutable(java)) {
      throw new WorkerFailure(
          "gale.worker.java.home is %s, but %s has no %s."
              .formatted(home, taskManager.host(), java));
    }
    return java;
  }

  /** In a container the topology's heap is what the TaskManager was sized by. */
  int heapMb() {
    if (taskManager.isInContainer()) {
      return taskManager.heapMb();
    }
    return setup().jvm().isHeapNamed()
        ? setup().heapMb()
        : Math.max(setup().heapMb(), taskManager.heapMb());
  }

  /** Of two flags that disagree, the later wins. {@code own} come before the user's. */
  List<String> flags(List<String> own) {
    List<String> users = new ArrayList<>();
    JvmFlags.VARIABLES.forEach(name -> users.addAll(JvmFlags.split(taskManagersVariable(name))));
    users.addAll(taskManager.jvmFlags());
    users.removeIf(flag -> NOT_INHERITED.matcher(flag).lookingAt());
    setup().jvmOptions().stream().map(this::expand).forEach(users::add);

    List<String> flags = new ArrayList<>(DEFAULTS);
    flags.addAll(JvmFlags.FRUGAL);
    flags.addAll(JvmFlags.COMMON);
    flags.addAll(CompilerDirective.flags());
    flags.addAll(
        GarbageCollector.flagsBeside(
            Stream.concat(users.stream(), JvmFlags.VARIABLES.stream().map(this::variable))
                .toList()));
    flags.add("-Xmx" + heapMb() + "m");
    flags.add("-XX:ErrorFile=artifacts/hs_err_pid%p.log");
    stormsProperties().forEach((name, value) -> flags.add("-D" + name + "=" + value));
    Optional.ofNullable(System.getProperty(Machine.NAME_PROPERTY))
        .ifPresent(name -> flags.add("-D" + Machine.NAME_PROPERTY + "=" + name));
    flags.addAll(own);
    flags.addAll(users);
    return flags;
  }

  private Map<String, Object> stormsProperties() {
    return Map.of(
        "storm.id", deployment.id(),
        "worker.id", workerId(),
        "worker.port", port,
        "workers.artifacts", taskManager.logs().resolve(WorkerLog.ARTIFACTS),
        "storm.home", taskManager.logs(),
        "storm.log.dir", taskManager.logs(),
        "logfile.name", "worker.log",
        "logging.sensitivity", "S3",
        "java.io.tmpdir", directory.resolve(WorkerDirectory.TEMPORARY),
        "java.library.path", libraryPath(System.getProperty("java.library.path")));
  }

  Map<String, String> environment() {
    Map<String, String> variables = new HashMap<>();
    variables.put(LIBRARY_VARIABLE, libraryPath(taskManagersVariable(LIBRARY_VARIABLE)));
    variables.putAll(setup().environment());
    return variables;
  }

  private String variable(String name) {
    return setup().environment().getOrDefault(name, "");
  }

  private static String taskManagersVariable(String name) {
    return System.getenv().getOrDefault(name, "");
  }

  /** As on Storm, a jar can bring native libraries in its resources. */
  private String libraryPath(String inherited) {
    Path resources = directory.resolve("resources");
    String platform =
        System.getProperty("os.name").replaceAll("\\s+", "_") + "-" + System.getProperty("os.arch");
    Stream<String> folders =
        Stream.of(
            resources.resolve(platform).toString(),
            resources.toString(),
            setup().jvm().libraryPath(),
            inherited);
    return String.join(File.pathSeparator, folders.filter(folder -> !folder.isEmpty()).toList());
  }

  private String expand(String option) {
    return option
        .replace("%ID%", Integer.toString(port))
        .replace("%WORKER-PORT%", Integer.toString(port))
        .replace("%WORKER-ID%", workerId())
        .replace("%TOPOLOGY-ID%", deployment.id())
        .replace("%HEAP-MEM%", Integer.toString(heapMb()))
        .replace("%OFF-HEAP-MEM%", Integer.toString(setup().offHeapMb()))
        .replace("%LIMIT-MEM%", Integer.toString(heapMb() + setup().offHeapMb()));
  }

  private String workerId() {
    return deployment.id() + "-" + port;
  }

  private WorkerSetup setup() {
    return deployment.setup();
  }
}
