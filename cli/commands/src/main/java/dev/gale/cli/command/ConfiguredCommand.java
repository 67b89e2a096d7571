package dev.gale.cli.command;

import dev.gale.bridge.client.ConfigSources;
import dev.gale.bridge.client.StormClient;
import dev.gale.bridge.client.TargetKind;
import dev.gale.cli.destination.Destination;
import dev.gale.cli.destination.TargetOptions;
import dev.gale.cli.launcher.GaleDirectory;
import dev.gale.cli.launcher.Logging;
import dev.gale.cli.launcher.StormSide;
import dev.gale.cli.launcher.StormYaml;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** A command that reads Storm's config and chooses a target. */
@Command(sortOptions = false, abbreviateSynopsis = true, footerHeading = "%nExamples:%n")
public abstract class ConfiguredCommand implements Callable<Integer> {
  /** After a command's own flags, in help. */
  private static final int ORDER = 100;

  @Spec CommandSpec spec;
  @Mixin TargetOptions target = new TargetOptions();

  @Option(
      names = {"-c", "-storm_config_opts"},
      order = ORDER,
      paramLabel = "KEY=VALUE",
      description = "A Storm or Gale setting. It beats storm.yaml and a submitted config.")
  List<String> options = new ArrayList<>();

  @Option(
      names = "--config",
      order = ORDER + 1,
      paramLabel = "FILE",
      description =
          "The storm.yaml to use. Default: the one in $STORM_CONF_DIR, $GALE_DIR, ~/.storm or conf.")
  @Nullable Path config;

  @Option(
      names = "--verbose",
      order = Integer.MAX_VALUE - 1,
      description = "Show stack traces and libraries' warnings too.")
  boolean verbose;

  @Option(
      names = {"-h", "--help"},
      order = Integer.MAX_VALUE,
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  private @Nullable StormClient client;

  /** Adds the file and line of each setting that a refusal names, once the config is read. */
  public String withSources(String refusal) {
    return client == null ? refusal : client.withSources(refusal);
  }

  /** For a command that runs none of the user's code. */
  Destination destination() throws IOException {
    return destination(null);
  }

  Destination destination(@Nullable Path override) throws IOException {
    Logging.startWithoutTopology(GaleDirectory.required().logFile(), verbose);
    return destination(List.of(), options, override);
  }

  /** Logging must have started. */
  Destination destination(List<Path> jars, List<String> settings, @Nullable Path override)
      throws IOException {
    GaleDirectory directory = GaleDirectory.required();
    directory.tidy();
    List<String> all = new ArrayList<>(settings);
    target.kind().ifPresent(kind -> all.add(TargetKind.SETTING + "=" + kind));
    StormYaml stormYaml = stormYaml(directory);
    if (config == null) {
      stormYaml.warning().ifPresent(warning -> Logging.console().warn("{}", warning));
    }
    ConfigSources sources =
        new ConfigSources(
            directory.localClusterSettings().orElse(null),
            stormYaml.find(config),
            config == null && stormYaml.findsUsersFile(),
            all,
            override);
    StormSide storm = StormSide.load(jars, sources, directory.scratch());
    client = storm.client();
    Destination destination =
        new Destination(
            storm, target.applyTo(storm.client().target()), target.asFlinkOptions(), directory);
    if (destination.isServer() && target.hasFlinkOptions()) {
      Logging.console()
          .warn("Flink options have no effect through a server, which uses those it started with.");
    }
    return destination;
  }

  /** The flags that lead another {@code gale} to the same cluster. */
  List<String> flagsForCluster() {
    List<String> flags = new ArrayList<>();
    options.forEach(option -> flags.addAll(List.of("-c", option)));
    if (config != null) {
      flags.addAll(List.of("--config", config.toString()));
    }
    target.kind().ifPresent(kind -> flags.addAll(List.of("--target", kind.toString())));
    target
        .asFlinkOptions()
        .forEach((key, value) -> flags.addAll(List.of("--flink", key + "=" + value)));
    return flags;
  }

  StormYaml stormYaml(GaleDirectory directory) {
    return StormYaml.ofClient(directory);
  }

  ParameterException usage(String message) {
    return new ParameterException(spec.commandLine(), message);
  }

  void requireAtLeast(int least, String option, @Nullable Integer value) {
    if (value != null && value < least) {
      throw usage(option + " must be " + least + " or more.");
    }
  }
}
