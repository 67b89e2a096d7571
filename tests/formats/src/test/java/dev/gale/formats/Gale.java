package dev.gale.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.awaitility.core.ThrowingRunnable;

/** One run of this checkout's bin/gale on the unpacked {@link Fixture}. Closing ends it. */
record Gale(Process process, Path outFile, Path errFile) implements AutoCloseable {
  private static final Path SCRIPT = Path.of("../../bin/gale").toAbsolutePath().normalize();
  private static final Duration TIMEOUT = Duration.ofMinutes(2);

  /** A command that has ended. */
  record Result(int status, String out, String err) {}

  static Gale start(String... args) throws IOException {
    List<String> command = new ArrayList<>(List.of(SCRIPT.toString()));
    command.addAll(List.of(args));
    Path out = Files.createTempFile(Fixture.ROOT, "out", null);
    Path err = Files.createTempFile(Fixture.ROOT, "err", null);
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(Fixture.ROOT.toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    builder.environment().remove("STORM_CONF_DIR");
    builder.environment().put("HOME", Fixture.ROOT.toString()); // Away from ~/.storm.
    builder.environment().put("GALE_DIR", Fixture.GALE_DIR.toString());
    return new Gale(builder.start(), out, err);
  }

  static Result run(String... args) throws IOException {
    try (Gale gale = start(args)) {
      eventually(() -> assertThat(gale.process.isAlive()).as(gale.err()).isFalse());
      return new Result(gale.process.exitValue(), Files.readString(gale.outFile), gale.err());
    }
  }

  /** The stdout of a command that must succeed. */
  static String ok(String... args) throws IOException {
    Result result = run(args);
    assertThat(result.status()).as(result.toString()).isZero();
    return result.out();
  }

  static void eventually(ThrowingRunnable assertion) {
    await().atMost(TIMEOUT).pollInSameThread().untilAsserted(assertion);
  }

  String err() throws IOException {
    return Files.readString(errFile);
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
