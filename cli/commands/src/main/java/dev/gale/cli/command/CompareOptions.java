package dev.gale.cli.command;

import dev.gale.bridge.client.Comparer;
import dev.gale.bridge.client.Comparison;
import dev.gale.cli.launcher.Extension;
import dev.gale.cli.launcher.GaleDirectory;
import dev.gale.cli.migrate.CompareTools;
import dev.gale.cli.migrate.ComparisonReport;
import dev.gale.guard.TerminalText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of the commands that compare, and the run that they ask for. */
final class CompareOptions {
  static final int NOT_COMPARED = 2;
  static final String EXIT_STATUS =
      "The exit status is 0 if Gale did as Storm, 1 if not, and 2 if nothing could be compared.";

  @Option(
      names = "--run",
      split = ",",
      paramLabel = "ID",
      description = "Run this spout or bolt although it can reach other systems.")
  List<String> run = new ArrayList<>();

  @Option(names = "--skip", split = ",", paramLabel = "ID", description = "Do not run this one.")
  List<String> skip = new ArrayList<>();

  @Option(
      names = "--tuples",
      paramLabel = "N",
      description = "How many to record from each spout task. Default: ${DEFAULT-VALUE}.")
  int tuples = 1000;

  @Option(
      names = "--record-secs",
      paramLabel = "SECONDS",
      description = "The longest recording. Default: ${DEFAULT-VALUE}.")
  int recordSeconds = 10;

  @Option(
      names = "--settle-secs",
      paramLabel = "SECONDS",
      description = "The wait for late output. Default: until a tick or window of up to 30 s.")
  @Nullable Integer settleSeconds;

  @Option(
      names = "--cost-secs",
      paramLabel = "SECONDS",
      description = "How long each engine is under load, or 0. Default: ${DEFAULT-VALUE}.")
  int costSeconds = 10;

  @Option(
      names = "--storm-home",
      paramLabel = "DIR",
      description = "An unpacked Storm to compare with. Default: the jar's own, from Maven.")
  @Nullable Path stormHome;

  @Option(names = "--json", description = "Print everything that was found, as JSON.")
  boolean json;

  interface Call {
    Comparison on(Comparer comparer, Comparer.Request request, Comparer.Tools tools)
        throws IOException;
  }

  /** Returns the exit status. Logging must have started. */
  int run(ConfiguredCommand command, ArtifactOptions maven, @Nullable Path override, Call call)
      throws IOException {
    command.requireAtLeast(1, "--tuples", tuples);
    command.requireAtLeast(1, "--record-secs", recordSeconds);
    command.requireAtLeast(1, "--settle-secs", settleSeconds);
    command.requireAtLeast(0, "--cost-secs", costSeconds);
    List<Path> ownJars = Extension.COMPARE.jars();
    ClassLoader loader = command.destination(ownJars, command.options, null).storm().loader();
    Comparer.Request request =
        new Comparer.Request(
            System.getProperty("gale.command"),
            Files.createDirectory(GaleDirectory.required().scratch().resolve("compare")),
            run,
            skip,
            tuples,
            Duration.ofSeconds(recordSeconds),
            settleSeconds == null ? null : Duration.ofSeconds(settleSeconds),
            Duration.ofSeconds(costSeconds),
            override == null ? null : override.toAbsolutePath(),
            line -> System.err.println(TerminalText.of("gale: " + line)));
    try (CompareTools tools = new CompareTools(ownJars, stormHome, maven::resolve)) {
      Comparison comparison =
          call.on(ServiceLoader.load(Comparer.class, loader).iterator().next(), request, tools);
      ComparisonReport report = new ComparisonReport(comparison);
      System.out.print(json ? report.asJson() : report.asText());
      if (comparison.count(Comparison.Verdict.DIFFERS) > 0) {
        return 1;
      }
      return report.hasComparedAny() ? 0 : NOT_COMPARED;
    }
  }
}
