package dev.gale.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Runs bin/gale again and again with one $GALE_DIR, as a script would. */
record Shell(Path sandbox, Map<String, String> environment) {

  /** A command that has ended. */
  record Result(int status, String out, String err) {}

  /** A command that may still run. Closing ends it. */
  record Running(Process process, Path outFile, Path errFile) implements AutoCloseable {
    String out() throws IOException {
      return Files.readString(outFile);
    }

    Result end() throws IOException, InterruptedException {
      process.getOutputStream().close();
      boolean ended = process.waitFor(Gale.DEADLINE_SECONDS, TimeUnit.SECONDS);
      assertThat(ended).as(out() + Files.readString(errFile)).isTrue();
      return new Result(process.exitValue(), out(), Files.readString(errFile));
    }

    @Override
    public void close() {
      process.destroyForcibly().onExit().join();
    }
  }

  Shell(Path sandbox) {
    this(sandbox, Map.of());
  }

  static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  Running start(Object... args) throws IOException {
    Path out = Files.createTempFile(sandbox, "out", null);
    Path err = Files.createTempFile(sandbox, "err", null);
    ProcessBuilder command = Gale.command(sandbox, environment, args);
    return new Running(
        command.redirectOutput(out.toFile()).redirectError(err.toFile()).start(), out, err);
  }

  Result run(Object... args) throws IOException, InterruptedException {
    try (Running command = start(args)) {
      return command.end();
    }
  }

  /** The stdout of a command that must succeed. */
  String ok(Object... args) throws IOException, InterruptedException {
    Result result = run(args);
    assertThat(result.status()).as(result.toString()).isZero();
    return result.out();
  }

  /** The stderr of a command that must fail with {@code status}, and show no stack trace. */
  String fails(int status, Object... args) throws IOException, InterruptedException {
    Result result = run(args);
    assertThat(result.status()).as(result.toString()).isEqualTo(status);
    assertThat(result.err()).startsWith("gale: ").doesNotContain("\tat ");
    return result.err();
  }
}
