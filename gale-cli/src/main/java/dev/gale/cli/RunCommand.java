package dev.gale.cli;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.Session.ConfigSources;
import dev.gale.cli.run.EmbeddedRun;
import dev.gale.cli.run.GaleDirectory;
import dev.gale.cli.run.Logging;
import dev.gale.cli.run.UserProgram;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The arguments of {@code storm local} and {@code storm jar}, and Gale's own. */
@Command(
    sortOptions = false,
    abbreviateSynopsis = true,
    footerHeading = "%nExamples:%n",
    footer = {
      "  gale ${COMMAND-NAME} app.jar com.acme.Main --local-ttl 30",
      "  gale ${COMMAND-NAME} app.jar com.acme.Main prod -c topology.max.spout.pending=500",
      "  gale ${COMMAND-NAME} app.jar com.acme.Main --jars driver.jar --override ops.yaml",
      "  gale ${COMMAND-NAME} app.jar com.acme.Main -- --config for-main.yaml"
    })
abstract class RunCommand implements Callable<Integer> {

  @Command(name = "local", description = "Runs a topology jar on a Flink inside this process.")
  static final class Local extends RunCommand {}

  @Command(name = "jar", description = "Submits a topology jar. With no cluster, same as local.")
  static final class Jar extends RunCommand {}

  @Spec CommandSpec spec;

  @Parameters(index = "0", paramLabel = "JAR", description = "A jar built for Storm 2.x.")
  Path jar;

  @Parameters(index = "1", paramLabel = "CLASS", description = "Its main calls StormSubmitter.")
  String mainClass;

  @Parameters(
      index = "2..*",
      paramLabel = "ARG",
      description = "For main: whatever is not an option below, and everything after --.")
  List<String> mainArgs = new ArrayList<>();

  @Option(
      names = {"-c", "-storm_config_opts"},
      paramLabel = "KEY=VALUE",
      description = "A Storm setting. It beats the submitted config, but not a component's own.")
  List<String> options = new ArrayList<>();

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "The storm.yaml to use. Default: the one in $STORM_CONF_DIR, else $GALE_DIR.")
  @Nullable Path config;

  @Option(
      names = "--override",
      paramLabel = "FILE",
      description = "YAML settings that beat all others, the jar's own included.")
  @Nullable Path override;

  @Option(names = "--jars", split = ",", paramLabel = "JAR", description = "More jars to load.")
  List<String> jars = new ArrayList<>();

  @Option(
      names = "--local-ttl",
      paramLabel = "SECONDS",
      description = "Stop this long after main returns. Default: run until Ctrl-C or a kill.")
  @Nullable Integer ttlSeconds;

  @Option(
      names = "--flink",
      paramLabel = "KEY=VALUE",
      description = "A Flink option. Before JAR, -D means the same.")
  Map<String, String> flinkOptions = new LinkedHashMap<>();

  @Option(
      names = "--local-zookeeper",
      paramLabel = "HOST:PORT",
      description = "The ZooKeeper for code that needs one.")
  @Nullable String zookeeper;

  /** bin/gale acts on this, before the JVM starts. */
  @Option(names = "--java-debug", paramLabel = "JDWP", description = "Options for -agentlib:jdwp.")
  @Nullable String javaDebug;

  @Option(names = "--verbose", description = "Show stack traces and libraries' warnings too.")
  boolean verbose;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  @Option(names = "--artifacts", hidden = true)
  String artifacts = "";

  /** Storm's launcher takes these, so they must not reach main. They only serve --artifacts. */
  @Option(
      names = {
        "--artifactRepositories",
        "--mavenLocalRepositoryDirectory",
        "--proxyUrl",
        "--proxyUsername",
        "--proxyPassword"
      },
      hidden = true)
  @Nullable String artifactOption;

  /** Taken for the same reason. If main does need storm-server, that is reported then. */
  @Option(names = "--storm-server-classpath", hidden = true)
  boolean stormServerClasspath;

  @Override
  public Integer call() throws IOException {
    UserProgram program = program();
    GaleDirectory directory =
        GaleDirectory.fromLauncher()
            .orElseThrow(() -> new RefusedException("Start Gale with bin/gale."));
    ConfigSources sources = new ConfigSources(stormYaml(directory), stormOptions(), override);
    Duration ttl = ttl();
    program.checkJars();
    directory.tidy();
    Logging.start(directory.logFile(), mainClass, verbose);
    return new EmbeddedRun(program, directory, ttl).run(sources, flinkOptions);
  }

  UserProgram program() {
    if (jar.toString().startsWith("-") || mainClass.startsWith("-")) {
      throw usage("Unknown option: " + (mainClass.startsWith("-") ? mainClass : jar));
    }
    if (!artifacts.isEmpty()) {
      throw new RefusedException(
          "--artifacts is not supported. Download the jars and pass them with --jars.");
    }
    Stream<Path> extra = jars.stream().filter(name -> !name.isBlank()).map(Path::of);
    return new UserProgram(Stream.concat(Stream.of(jar), extra).toList(), mainClass, mainArgs);
  }

  private @Nullable Duration ttl() {
    if (ttlSeconds != null && ttlSeconds < 0) {
      throw usage("--local-ttl must be 0 or more seconds.");
    }
    return ttlSeconds == null ? null : Duration.ofSeconds(ttlSeconds);
  }

  private @Nullable Path stormYaml(GaleDirectory directory) {
    Stream<Path> folders =
        Stream.concat(
            Stream.ofNullable(System.getenv("STORM_CONF_DIR"))
                .filter(folder -> !folder.isEmpty())
                .map(Path::of),
            Stream.of(directory.root()));
    if (config == null) {
      return folders
          .map(f -> f.resolve("storm.yaml"))
          .filter(Files::exists)
          .findFirst()
          .orElse(null);
    }
    // Storm finds a bare name in its conf folder too.
    return Stream.concat(Stream.of(config), folders.map(folder -> folder.resolve(config)))
        .filter(Files::exists)
        .findFirst()
        .orElse(config);
  }

  private List<String> stormOptions() {
    List<String> all = new ArrayList<>();
    if (zookeeper != null) {
      String[] hostAndPort = zookeeper.split(":", -1);
      if (hostAndPort.length != 2) {
        throw usage("--local-zookeeper must be HOST:PORT.");
      }
      all.add("storm.zookeeper.servers=[\"" + hostAndPort[0] + "\"]");
      all.add("storm.zookeeper.port=" + hostAndPort[1]);
    }
    all.addAll(options);
    return all;
  }

  private ParameterException usage(String message) {
    return new ParameterException(spec.commandLine(), message);
  }
}
