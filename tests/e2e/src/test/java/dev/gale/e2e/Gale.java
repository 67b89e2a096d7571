package dev.gale.e2e;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One run of bin/gale, with a working directory and a $GALE_DIR of its own. */
final class Gale implements AutoCloseable {
  /** For a cluster whose JVMs end before the optimizing compiler pays. */
  static final String QUICK_JVMS = "-Denv.java.opts.taskmanager=-XX:TieredStopAtLevel=1";

  static final Path CHECKOUT = Path.of("../..").toAbsolutePath().normalize();
  static final Path FIXTURES = Path.of("target/fixtures.jar").toAbsolutePath();

  static final int DEADLINE_SECONDS = Integer.getInteger("deadline.secs", 120);

  private static final String WORK = "work";
  private static final String GALE_DIR = "gale dir";

  /** A build started in the background ignores SIGINT, and its children would inherit that. */
  private static final List<String> WITH_SIGINT =
      List.of("perl", "-e", "$SIG{INT} = 'DEFAULT'; exec { $ARGV[0] } @ARGV");

  private final Path sandbox;
  private final Process process;

  Gale(Path sandbox, Map<String, String> environment, Object... args) throws IOException {
    this.sandbox = sandbox;
    process =
        command(sandbox, environment, args)
            .redirectErrorStream(true)
            .redirectOutput(sandbox.resolve("console").toFile())
            .start();
  }

  static ProcessBuilder command(Path sandbox, Map<String, String> environment, Object... args)
      throws IOException {
    Path link = sandbox.resolve("link to gale");
    if (!Files.exists(link)) {
      Files.createSymbolicLink(link, CHECKOUT.resolve("bin/gale"));
    }
    List<String> command = new ArrayList<>(WITH_SIGINT);
    command.add(link.toString());
    Arrays.stream(args).map(String::valueOf).forEach(command::add);
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(Files.createDirectories(sandbox.resolve(WORK)).toFile());
    builder.environment().remove("STORM_CONF_DIR");
    builder.environment().put("HOME", sandbox.toString()); // Away from ~/.storm.
    builder.environment().put("GALE_DIR", sandbox.resolve(GALE_DIR).toString());
    builder.environment().putAll(environment);
    return builder;
  }

  static Gale start(Path sandbox, Object... args) throws IOException {
    return new Gale(sandbox, Map.of(), args);
  }

  Path workingDirectory() {
    return sandbox.resolve(WORK);
  }

  Path galeDir() {
    return sandbox.resolve(GALE_DIR);
  }

  long pid() {
    return process.pid();
  }

  String console() throws IOException {
    return Files.readString(sandbox.resolve("console"));
  }

  String log() throws IOException {
    try (Stream<Path> logs = Files.list(galeDir().resolve("logs"))) {
      return Files.readString(logs.findFirst().orElseThrow());
    }
  }

  void awaitConsole(String... texts) throws IOException {
    await()
        .atMost(DEADLINE_SECONDS, SECONDS)
        .until(() -> !process.isAlive() || Arrays.stream(texts).allMatch(console()::contains));
    assertThat(console()).contains(texts);
  }

  int exitStatus() throws Exception {
    assertThat(process.waitFor(DEADLINE_SECONDS, SECONDS)).as(console()).isTrue();
    return process.exitValue();
  }

  /** Sends a signal, and returns the exit status. */
  int stopWith(String signal) throws Exception {
    signal(signal);
    return exitStatus();
  }

  void signal(String signal) throws Exception {
    new ProcessBuilder("sh", "-c", "kill -" + signal + " " + pid()).start().waitFor();
  }

  /** The address that an embedded run has printed. */
  String dashboard() throws IOException {
    Matcher address = Pattern.compile("Dashboard: (http://127.0.0.1:\\d+)").matcher(console());
    assertThat(address.find()).as(console()).isTrue();
    return address.group(1);
  }

  String token() throws IOException {
    return Files.readString(galeDir().resolve("ui-token")).strip();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
