package dev.gale.connectors.servers;

import static org.awaitility.Awaitility.await;

import dev.gale.bench.process.BenchmarkException;
import dev.gale.bench.process.ChildProcess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Callable;

/** A server's process, on a free loopback port. */
final class Server implements AutoCloseable {
  static final String HOST = "127.0.0.1";

  /** It may first have to be downloaded. */
  private static final Duration START_LIMIT = Duration.ofMinutes(5);

  interface Command {
    ProcessBuilder on(int port) throws IOException;
  }

  private final int port;
  private final String name;
  private final ProcessBuilder builder;
  private final Path logs;
  private ChildProcess process;

  Server(String name, Path logs, Command command) throws IOException {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    this.name = name;
    this.logs = logs;
    builder = command.on(port);
    process = ChildProcess.start(name, builder, logs);
  }

  /** One that is not in Maven, with its files in the empty folder {@code data}. */
  static Server fromSystem(String name, Path data, Path logs) throws IOException {
    String script = Path.of("run-server").toAbsolutePath().toString();
    return new Server(
        name, logs, port -> new ProcessBuilder(script, name, "" + port, data.toString()));
  }

  int port() {
    return port;
  }

  /** Tries until {@code client} no longer throws. Shows what the server said if it exits. */
  <T> T connect(Callable<T> client) throws IOException {
    try {
      return await()
          .atMost(START_LIMIT)
          .ignoreExceptions()
          .failFast(process::requireAlive)
          .until(client, Objects::nonNull);
    } catch (BenchmarkException exited) {
      throw new AssertionError(Files.readString(logs.resolve(name + ".out")), exited);
    }
  }

  void kill() {
    process.kill();
  }

  void restart() throws IOException {
    process = ChildProcess.start(name, builder, logs);
  }

  @Override
  public void close() {
    process.close();
  }
}
