package dev.gale.cli.command;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.client.LogRequest;
import dev.gale.bridge.cluster.Cluster;
import dev.gale.bridge.cluster.Hosting;
import dev.gale.bridge.logs.LogFolder;
import dev.gale.bridge.logs.LogQuery;
import dev.gale.bridge.logs.LogSource;
import dev.gale.cli.destination.Destination;
import dev.gale.cli.launcher.GaleDirectory;
import dev.gale.cli.launcher.StartingCluster;
import java.io.IOException;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "logs",
    description = "Prints what a topology's workers have logged, also after it has ended.",
    footer = {
      "  gale logs clicks --level error --since 1h",
      "  gale logs clicks --search SocketTimeoutException",
      "  gale logs clicks --tail 20 --follow"
    })
public final class LogsCommand extends ConfiguredCommand {
  @Parameters(paramLabel = "NAME", description = "The topology, or the id of an earlier run.")
  String name;

  @Option(
      names = {"-f", "--follow"},
      description = "Go on printing until its workers stop, or Ctrl-C.")
  boolean follow;

  @Option(
      names = {"-n", "--tail"},
      paramLabel = "COUNT",
      description = "Only the last entries. An entry is a line with its stack trace.")
  @Nullable Integer tail;

  @Option(
      names = "--since",
      paramLabel = "WHEN",
      description = "Only from an age (90s, 15m, 2h, 1d) or a time (14:05, 2026-03-01T14:05Z) on.")
  @Nullable String since;

  @Option(names = "--until", paramLabel = "WHEN", description = "Only up to an age or a time.")
  @Nullable String until;

  @Option(
      names = "--level",
      paramLabel = "LEVEL",
      description = "Only this level and above: trace, debug, info, warn, error or fatal.")
  String level = "trace";

  @Option(
      names = {"--search", "--grep"},
      paramLabel = "TEXT",
      description = "Only entries that hold this text, in either case.")
  String search = "";

  @Override
  public Integer call() throws IOException, InterruptedException {
    requireAtLeast(0, "--tail", tail);
    LogQuery query = query();
    Destination destination = destination();
    if (!print(destination, query)) {
      throw new RefusedException(
          destination.isEmbedded()
              ? "No cluster is configured, and no run on this machine has left a log of %s. Name its cluster with --target or --jobmanager."
                  .formatted(name)
              : "Topology %s is not alive, and has left no log. 'gale list' shows those that are."
                  .formatted(name));
    }
    return 0;
  }

  private boolean print(Destination destination, LogQuery query) throws InterruptedException {
    GaleDirectory directory = destination.directory();
    LogSource local = LogFolder.ofLocalCluster(directory.root());
    LogFolder embedded = LogFolder.ofEmbeddedRuns(directory.logFile());
    boolean isHere = destination.isEmbedded() || destination.hosting() == Hosting.LOCAL_CLUSTER;
    // The files on this machine can be read even if connecting fails.
    try (Cluster flink =
        destination.isEmbedded()
            ? null
            : isHere ? new StartingCluster(destination::flink) : destination.flink()) {
      LogSource files = flink == null || isHere ? local : flink.logs();
      return destination
          .storm()
          .client()
          .printLog(
              new LogRequest(name, flink, files, isHere ? embedded : null, query, tail, follow));
    }
  }

  private LogQuery query() {
    LogQuery query =
        new LogQuery(
            millisOf("--since", since, LogQuery.ALL.sinceMillis()),
            millisOf("--until", until, LogQuery.ALL.untilMillis()),
            valueOf("--level", () -> LogQuery.Level.named(level)),
            search);
    if (query.sinceMillis() > query.untilMillis()) {
      throw usage("--since must be earlier than --until.");
    }
    if (follow && until != null) {
      throw usage("--follow cannot go with --until.");
    }
    return query;
  }

  private long millisOf(String option, @Nullable String when, long otherwise) {
    ZonedDateTime now = ZonedDateTime.now(ZoneId.systemDefault());
    return when == null ? otherwise : valueOf(option, () -> LogQuery.millisOf(when, now));
  }

  private <T> T valueOf(String option, Supplier<T> parse) {
    try {
      return parse.get();
    } catch (RefusedException e) {
      throw usage(option + ": " + e.getMessage());
    }
  }
}
