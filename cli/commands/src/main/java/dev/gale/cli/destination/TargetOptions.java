package dev.gale.cli.destination;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.client.TargetChoice;
import dev.gale.bridge.client.TargetKind;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The flags that say where topologies run. They are named as {@code flink run} names them. */
public final class TargetOptions {
  private static final Map<String, String> SHORT_NAMES =
      Map.of("--target", "-t", "--jobmanager", "-m");

  /** After a command's own flags, in help. */
  private static final int ORDER = 200;

  @Option(
      names = "--target",
      order = ORDER,
      paramLabel = "TARGET",
      converter = Kinds.class,
      completionCandidates = Kinds.class,
      description = "One of ${COMPLETION-CANDIDATES}. Default: gale.target.")
  @Nullable TargetKind target;

  @Option(
      names = "--jobmanager",
      order = ORDER + 1,
      paramLabel = "HOST:PORT",
      converter = RestAddress.class,
      description = "The REST address of a Flink session cluster.")
  @Nullable URI jobManager;

  @Option(
      names = {"-D", "--flink"},
      order = ORDER + 2,
      paramLabel = "KEY=VALUE",
      description = "A Flink option.")
  Map<String, String> flinkOptions = new LinkedHashMap<>();

  @Option(
      names = {"-yqu", "--yarnqueue"},
      hidden = true)
  @Nullable String queue;

  @Option(
      names = {"-ynm", "--yarnname"},
      hidden = true)
  @Nullable String applicationName;

  @Option(
      names = {"-yjm", "--yarnjobManagerMemory"},
      hidden = true)
  @Nullable String jobManagerMemory;

  @Option(
      names = {"-ytm", "--yarntaskManagerMemory"},
      hidden = true)
  @Nullable String taskManagerMemory;

  @Option(
      names = {"-yt", "--yarnship"},
      hidden = true)
  List<String> shipped = new ArrayList<>();

  /** Adds {@code -t} and {@code -m} to a command and those under it, unless Storm uses them. */
  public static void addShortNames(CommandLine command) {
    CommandSpec spec = command.getCommandSpec();
    SHORT_NAMES.forEach(
        (name, shortName) -> {
          OptionSpec option = spec.optionsMap().get(name);
          if (option != null && !spec.optionsMap().containsKey(shortName)) {
            spec.remove(option).addOption(option.toBuilder().names(shortName, name).build());
          }
        });
    command.getSubcommands().values().forEach(TargetOptions::addShortNames);
  }

  public static boolean isShortName(String flag) {
    return SHORT_NAMES.containsValue(flag) || flag.equals("-D") || flag.startsWith("-y");
  }

  /** The target that the flags name or imply. */
  public Optional<TargetKind> kind() {
    if (jobManager != null && target != null && target != TargetKind.SESSION) {
      throw new RefusedException(
          "--jobmanager names a session cluster, but --target is " + target + ". Drop one.");
    }
    return Optional.ofNullable(jobManager == null ? target : TargetKind.SESSION);
  }

  /** Lays the flags' Flink options over those of the config. */
  public TargetChoice applyTo(TargetChoice configured) {
    TargetKind kind = configured.kind();
    if (!containerOptions().isEmpty() && kind != TargetKind.YARN && kind != TargetKind.KUBERNETES) {
      throw new RefusedException(
          "-yqu, -ynm, -yjm, -ytm and -yt set up containers. Add --target yarn.");
    }
    return configured.withFlinkOptions(asFlinkOptions());
  }

  public Map<String, String> asFlinkOptions() {
    Map<String, String> options = containerOptions();
    if (jobManager != null) {
      options.put("rest.address", jobManager.getHost());
      options.put("rest.port", String.valueOf(jobManager.getPort()));
      if (jobManager.getScheme().equals("https")) {
        options.put("security.ssl.rest.enabled", "true");
      }
    }
    options.putAll(flinkOptions);
    return options;
  }

  public boolean hasFlinkOptions() {
    return !flinkOptions.isEmpty();
  }

  private Map<String, String> containerOptions() {
    Map<String, String> options = new LinkedHashMap<>();
    if (queue != null) {
      options.put("yarn.application.queue", queue);
    }
    if (applicationName != null) {
      options.put("yarn.application.name", applicationName);
    }
    if (jobManagerMemory != null) {
      options.put("jobmanager.memory.process.size", withUnit(jobManagerMemory));
    }
    if (taskManagerMemory != null) {
      options.put("taskmanager.memory.process.size", withUnit(taskManagerMemory));
    }
    if (!shipped.isEmpty()) {
      options.put("yarn.ship-files", yamlList(shipped));
    }
    return options;
  }

  /** A bare number is megabytes in a flag, but bytes in an option. */
  private static String withUnit(String memory) {
    return memory.matches("\\d+") ? memory + "m" : memory;
  }

  private static String yamlList(List<String> items) {
    return items.stream()
        .map(item -> "'" + item.replace("'", "''") + "'")
        .collect(Collectors.joining(", ", "[", "]"));
  }

  static final class Kinds implements ITypeConverter<TargetKind>, Iterable<String> {
    @Override
    public TargetKind convert(String name) {
      return TargetKind.named(name)
          .orElseThrow(() -> new TypeConversionException("choose from " + TargetKind.names()));
    }

    @Override
    public Iterator<String> iterator() {
      return Arrays.stream(TargetKind.values()).map(TargetKind::toString).iterator();
    }
  }

  static final class RestAddress implements ITypeConverter<URI> {
    @Override
    public URI convert(String address) {
      if (!address.matches("(https?://)?([\\w.-]+|\\[[\\p{XDigit}:.]+]):\\d{1,5}/?")) {
        throw new TypeConversionException("expected HOST:PORT. For YARN, use --target yarn");
      }
      URI uri = URI.create(address.contains("://") ? address : "http://" + address);
      if (uri.getHost() == null) {
        throw new TypeConversionException("'" + address + "' has no valid host name");
      }
      return uri;
    }
  }
}
