package dev.gale.cli.command;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.cluster.Cluster;
import dev.gale.bridge.cluster.Job;
import dev.gale.cli.destination.Destination;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "logs",
    description = "Prints what a running topology's workers have logged.",
    footer = {"  gale logs clicks | grep ERROR", "  gale logs clicks --follow"})
public final class LogsCommand extends ConfiguredCommand {
  /** Flink serves only whole logs, so each look costs. */
  private static final Duration POLL = Duration.ofSeconds(3);

  @Parameters(paramLabel = "NAME", description = "The topology.")
  String name;

  @Option(
      names = {"-f", "--follow"},
      description = "Go on printing until its workers stop, or Ctrl-C.")
  boolean follow;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Destination destination = destination();
    try (Cluster flink = destination.flink()) {
      Job job =
          find(flink)
              .orElseThrow(
                  () ->
                      new RefusedException(
                          "Topology " + name + " is not alive. 'gale list' shows those that are."));
      UnaryOperator<String> mask = destination.storm().client().secretMask(job.deployment());
      Consumer<String> out = line -> System.out.println(mask.apply(line));
      if (follow) {
        follow(flink, out);
      } else {
        job.logs(out);
      }
    }
    return 0;
  }

  /** Lines are told apart by text, since logs roll over and workers move. */
  private void follow(Cluster flink, Consumer<String> out) throws InterruptedException {
    Map<String, Integer> printed = Map.of();
    for (Optional<Job> job = find(flink);
        job.isPresent() && !System.out.checkError();
        job = find(flink)) {
      printed = printNew(job.get(), printed, out);
      Thread.sleep(POLL.toMillis());
    }
  }

  /** Takes and returns how often each line occurs. */
  private static Map<String, Integer> printNew(
      Job job, Map<String, Integer> printed, Consumer<String> out) {
    Map<String, Integer> seen = new HashMap<>();
    job.logs(
        line -> {
          if (seen.merge(line, 1, Integer::sum) > printed.getOrDefault(line, 0)) {
            out.accept(line);
          }
        });
    return seen;
  }

  private Optional<Job> find(Cluster flink) {
    return flink.jobs().stream().filter(job -> job.deployment().name().equals(name)).findFirst();
  }
}
