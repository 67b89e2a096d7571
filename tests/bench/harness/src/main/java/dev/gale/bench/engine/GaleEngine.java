package dev.gale.bench.engine;

import dev.gale.bench.process.ChildProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Gale as a user runs it: one {@code gale local} process for each topology. */
public final class GaleEngine implements Engine {
  static final String JAVA_OPTIONS = "GALE_JAVA_OPTS";
  private static final Duration BUILD_LIMIT = Duration.ofMinutes(10);

  private final Checkout checkout;
  private final List<String> javaOptions;
  private final Duration timeToLive;

  private GaleEngine(Checkout checkout, List<String> javaOptions, Duration timeToLive) {
    this.checkout = checkout;
    this.javaOptions = javaOptions;
    this.timeToLive = timeToLive;
  }

  /**
   * Lets Gale build itself, if it must, before anything is timed. The time to live ends a process
   * that a killed harness has left behind.
   */
  public static GaleEngine start(
      Checkout checkout, List<String> javaOptions, Duration timeToLive, Path directory)
      throws IOException, InterruptedException {
    Files.createDirectories(directory);
    ProcessBuilder version = new ProcessBuilder(checkout.galeCommand().toString(), "version");
    version.environment().put("GALE_DIR", directory.toString());
    version.environment().remove(JAVA_OPTIONS);
    try (ChildProcess process = ChildProcess.start("gale-version", version, directory)) {
      process.awaitSuccess(BUILD_LIMIT);
    }
    return new GaleEngine(checkout, javaOptions, timeToLive);
  }

  @Override
  public List<Contender> contenders() {
    return List.of(Contender.GALE);
  }

  @Override
  public RunningTopology submit(Submission submission, Map<String, Object> settings, Path directory)
      throws IOException {
    List<String> command = new ArrayList<>();
    command.add(checkout.galeCommand().toString());
    command.addAll(arguments("local", submission, settings));
    command.addAll(List.of("--local-ttl", Long.toString(timeToLive.toSeconds())));

    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().put("GALE_DIR", directory.toString());
    builder.environment().put("HOME", directory.toString()); // Away from ~/.storm.
    builder
        .environment()
        .merge(JAVA_OPTIONS, String.join(" ", javaOptions), (user, ours) -> ours + " " + user);
    return RunningTopology.in(ChildProcess.start("gale", builder, directory));
  }

  static List<String> arguments(String verb, Submission submission, Map<String, Object> settings) {
    List<String> arguments = new ArrayList<>(List.of(verb, submission.jar().toString()));
    arguments.addAll(submission.commandLine());
    settings.forEach((key, value) -> arguments.addAll(List.of("-c", key + "=" + value)));
    return arguments;
  }

  @Override
  public void close() {}
}
