package dev.gale.bench.servers;

import dev.gale.bench.engine.Checkout;
import dev.gale.bench.process.Await;
import dev.gale.bench.process.BenchmarkException;
import dev.gale.bench.process.ChildProcess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** A server's process, on a free port. */
public final class Server implements AutoCloseable {
  public static final String HOST = "127.0.0.1";

  /** It may first have to be downloaded. */
  private static final Duration START_LIMIT = Duration.ofMinutes(5);

  interface Command {
    ProcessBuilder on(int port) throws IOException;
  }

  private final String host;
  private final int port;
  private final String name;
  private final ProcessBuilder builder;
  private final Path logs;
  private ChildProcess process;

  Server(String name, String host, Path logs, Command command) throws IOException {
    this.host = host;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getByName(host))) {
      port = free.getLocalPort();
    }
    this.name = name;
    this.logs = logs;
    builder = command.on(port);
    process = ChildProcess.start(name, builder, logs);
  }

  /** One that is not in Maven, with its files in the empty folder {@code data}. */
  public static Server fromSystem(Checkout checkout, String name, Path data, Path logs)
      throws IOException {
    String script = checkout.root().resolve("tests/servers/run-server").toString();
    return new Server(
        name, HOST, logs, port -> new ProcessBuilder(script, name, "" + port, data.toString()));
  }

  public String address() {
    return host + ":" + port;
  }

  public int port() {
    return port;
  }

  public void awaitPort() throws IOException, InterruptedException {
    connect(() -> new Socket(host, port)).close();
  }

  /** Tries until {@code client} no longer throws. Shows what the server said if it exits. */
  public <T> T connect(Callable<T> client) throws IOException, InterruptedException {
    List<T> connected = new ArrayList<>();
    try {
      Await.until(
          name + " to answer",
          START_LIMIT,
          () -> {
            process.requireAlive();
            try {
              return connected.add(client.call());
            } catch (Exception notYet) {
              return false;
            }
          });
    } catch (BenchmarkException e) {
      throw new BenchmarkException(Files.readString(logs.resolve(name + ".out")), e);
    }
    return connected.get(0);
  }

  public void kill() {
    process.kill();
  }

  public void restart() throws IOException {
    process = ChildProcess.start(name, builder, logs);
  }

  @Override
  public void close() {
    process.close();
  }
}
