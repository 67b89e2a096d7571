package dev.gale.cli.command;

import dev.gale.bridge.StormVersion;
import dev.gale.bridge.client.Connection;
import dev.gale.bridge.client.TargetChoice;
import dev.gale.bridge.client.TargetKind;
import dev.gale.cli.destination.Destination;
import dev.gale.cli.destination.FlinkTargets;
import dev.gale.cli.launcher.ClusterRun;
import dev.gale.cli.launcher.EmbeddedRun;
import dev.gale.cli.launcher.FluxRun;
import dev.gale.cli.launcher.GaleDirectory;
import dev.gale.cli.launcher.Logging;
import dev.gale.cli.launcher.UserProgram;
import dev.gale.cli.migrate.ExplainRun;
import dev.gale.cli.migrate.Linking;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments of {@code storm local} and {@code storm jar}, and Gale's own. */
public abstract class RunCommand extends ConfiguredCommand {

  @Command(
      name = "local",
      description = "Runs a topology jar inside this process, with no cluster.",
      footer = {
        "  gale local app.jar com.acme.Main --local-ttl 30",
        "  gale local app.jar com.acme.Main -c topology.max.spout.pending=500",
        "  gale local app.jar com.acme.Main --jars driver.jar --override ops.yaml",
        "  gale local app.jar com.acme.Main -- --config for-main.yaml"
      })
  public static final class Local extends Restoring {
    @Override
    List<String> stormOptions() {
      if (target.kind().filter(kind -> kind != TargetKind.EMBEDDED).isPresent()) {
        throw usage("'gale local' runs in this process. To submit to a cluster, use 'gale jar'.");
      }
      if (state.savepoint == null && !state.dropped.isEmpty()) {
        throw usage("--drop-state needs --from-savepoint. Without that, all state starts empty.");
      }
      List<String> all = super.stormOptions();
      all.add(TargetKind.SETTING + "=" + TargetKind.EMBEDDED);
      return all;
    }
  }

  @Command(
      name = "jar",
      description = "Submits a topology jar. With no cluster, same as 'gale local'.",
      footer = {
        "  gale jar app.jar com.acme.Main prod -c topology.workers=4",
        "  gale jar app.jar com.acme.Main --artifacts redis.clients:jedis:5.2.0",
        "  gale jar -m flink.example.com:8081 app.jar com.acme.Main",
        "  gale jar -t yarn -yqu etl -ynm clicks -yjm 1g -ytm 2g -yt conf/ app.jar Main",
        "",
        "After JAR, -t, -m, -D and the -y flags are main's. Their long names are Gale's."
      })
  public static final class Jar extends Submitting {}

  @Command(
      name = "upgrade",
      customSynopsis = "gale upgrade [OPTIONS] NAME JAR CLASS [ARG...]",
      description =
          "Drains a topology and starts a new jar from its state. If that cannot start, the old one runs again.",
      footer = {
        "  gale upgrade counts app-2.jar com.acme.Main prod",
        "  gale upgrade counts app-2.jar com.acme.Main --drop-state old-totals"
      })
  public static final class Upgrade extends Submitting {
    /** The first argument is given this name, so that the others are where 'jar' has them. */
    static final String NAME = "--topology-to-upgrade";

    @Option(names = NAME, hidden = true)
    String name;

    @Option(
        names = "--drain-secs",
        paramLabel = "SECONDS",
        description = "The longest wait for tuples in flight. Default: the message timeout.")
    @Nullable Integer drainSeconds;

    @Override
    List<String> stormOptions() {
      requireAtLeast(0, "--drain-secs", drainSeconds);
      if (state.savepoint != null || ttlSeconds != null) {
        throw usage(
            "An upgrade goes on from the running topology, so it takes neither --from-savepoint nor --local-ttl.");
      }
      List<String> all = super.stormOptions();
      all.add("gale.upgrade=" + StateOptions.json(name));
      if (drainSeconds != null) {
        all.add("gale.upgrade.wait.secs=" + drainSeconds);
      }
      return all;
    }

    @Override
    int run(UserProgram program, Destination destination) throws IOException, InterruptedException {
      return destination.connect(
          connection -> {
            int status = submit(program, destination, connection);
            return status == 0 && !connection.hasSubmitted() ? 1 : status;
          });
    }
  }

  /** Those that can leave a topology on a cluster. */
  abstract static class Submitting extends Restoring {
    @Mixin HealthOptions health = new HealthOptions();

    @Override
    List<String> stormOptions() {
      requireAtLeast(1, "--wait-healthy-secs", health.seconds);
      return super.stormOptions();
    }

    @Override
    int run(UserProgram program, Destination destination) throws IOException, InterruptedException {
      if (destination.isEmbedded()) {
        if (health.isAsked()) {
          throw usage(
              "--wait-healthy needs a cluster. An embedded run shows its crashes as they come.");
        }
        return super.run(program, destination);
      }
      if (ttlSeconds != null) {
        throw usage("--local-ttl would not stop a topology on a cluster. Use 'gale local'.");
      }
      return destination.connect(connection -> submit(program, destination, connection));
    }

    int submit(UserProgram program, Destination destination, Connection connection)
        throws IOException {
      int status =
          new ClusterRun(program, destination.storm(), destination.directory()).run(connection);
      if (status == 0) {
        health.check(connection);
      }
      return status;
    }
  }

  /** Those that can start from saved state. */
  abstract static class Restoring extends RunCommand {
    @Mixin StateOptions state = new StateOptions();

    @Override
    List<String> stormOptions() {
      if (state.startsEmpty
          && (state.savepoint != null || !state.dropped.isEmpty() || this instanceof Upgrade)) {
        throw usage(
            "--start-empty leaves all saved state behind, so it goes with neither --from-savepoint, --drop-state nor an upgrade.");
      }
      List<String> all = super.stormOptions();
      all.addAll(state.settings());
      return all;
    }
  }

  @Command(
      name = "explain",
      description = "Runs main as 'jar' would, submits nothing, and prints the plan.",
      footer = {
        "  gale explain app.jar com.acme.Main prod --target yarn",
        "  gale explain app.jar com.acme.Main --dot | dot -Tsvg > graph.svg",
        "",
        "Whatever else main does, it really does."
      })
  public static final class Explain extends RunCommand {
    @Option(names = "--dot", description = "Print only the graph, for Graphviz.")
    boolean asGraphviz;

    @Override
    void startLogging(Path file) {
      Logging.startWithoutTopology(file, verbose);
    }

    @Override
    int run(UserProgram program, Destination destination) throws IOException {
      return new ExplainRun(program, destination, asGraphviz).run();
    }
  }

  @Parameters(index = "0", paramLabel = "JAR", description = "A jar built for Storm 0.9 to 3.")
  Path jar;

  @Parameters(
      index = "1",
      paramLabel = "CLASS",
      description = "Its main uses StormSubmitter or LocalCluster.")
  String mainClass;

  @Parameters(
      index = "2..*",
      paramLabel = "ARG",
      description = "For main: whatever is not an option below, and everything after --.")
  List<String> mainArgs = new ArrayList<>();

  @Option(
      names = "--override",
      paramLabel = "FILE",
      description = "YAML settings that beat all others, the jar's own included.")
  @Nullable Path override;

  @Option(names = "--jars", split = ",", paramLabel = "JAR", description = "More jars to load.")
  List<String> jars = new ArrayList<>();

  @Option(
      names = "--storm-version",
      paramLabel = "VERSION",
      converter = Linking.VersionConverter.class,
      description = "The Storm that the jar was built for. Default: detected.")
  @Nullable StormVersion stormVersion;

  @Mixin ArtifactOptions artifacts = new ArtifactOptions();

  @Option(
      names = "--local-ttl",
      paramLabel = "SECONDS",
      description = "Stop an embedded run this long after main returns. Default: never.")
  @Nullable Integer ttlSeconds;

  @Option(
      names = "--local-zookeeper",
      paramLabel = "HOST:PORT",
      description = "The ZooKeeper for code that needs one.")
  @Nullable String zookeeper;

  /** bin/gale acts on this, before the JVM starts. */
  @Option(names = "--java-debug", paramLabel = "JDWP", description = "Options for -agentlib:jdwp.")
  @Nullable String javaDebug;

  /** Storm takes this, so it must not reach main. If main needs storm-server, that is said then. */
  @Option(names = "--storm-server-classpath", hidden = true)
  boolean stormServerClasspath;

  @Override
  public Integer call() throws IOException, InterruptedException {
    UserProgram given = program();
    List<String> settings = stormOptions();
    requireAtLeast(0, "--local-ttl", ttlSeconds);
    given.checkJars();
    GaleDirectory directory = GaleDirectory.required();
    startLogging(directory.logFile());
    Linking linked = Linking.of(given.withMoreJars(artifacts.resolve()), stormVersion, directory);
    settings.addAll(0, linked.settings());
    Destination destination = destination(linked.program().jars(), settings, override);
    FluxRun.of(linked.program(), destination.storm().loader()).stream()
        .flatMap(FluxRun::encodingWarnings)
        .forEach(warning -> Logging.console().warn("{}", warning));
    return run(linked.program(), destination);
  }

  void startLogging(Path file) {
    Logging.start(file, mainClass, verbose);
  }

  /** Runs it in this process. */
  int run(UserProgram program, Destination destination) throws IOException, InterruptedException {
    TargetChoice choice = destination.choice();
    FlinkTargets.loadExtensions(choice);
    Duration ttl = ttlSeconds == null ? null : Duration.ofSeconds(ttlSeconds);
    return new EmbeddedRun(program, destination.directory(), ttl)
        .run(destination.storm(), choice.flinkOptions());
  }

  UserProgram program() {
    if (jar.toString().startsWith("-") || mainClass.startsWith("-")) {
      throw usage("Unknown option: " + (jar.toString().startsWith("-") ? jar : mainClass));
    }
    Stream<Path> extra = jars.stream().filter(name -> !name.isBlank()).map(Path::of);
    return new UserProgram(Stream.concat(Stream.of(jar), extra).toList(), mainClass, mainArgs);
  }

  List<String> stormOptions() {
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
}
