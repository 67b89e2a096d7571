package dev.gale.zookeeper;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.gale.bridge.Deadline;
import java.io.IOException;
import java.net.BindException;
import java.net.ServerSocket;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The durable ZooKeeper of embedded runs. Those that use one folder at the same time share it: one
 * serves it, and when that one ends another goes on at the same port. Few topologies need it, so
 * the server starts only when the first client connects.
 */
public final class SharedZooKeeper implements AutoCloseable {
  private static final Logger CONSOLE = LoggerFactory.getLogger("dev.gale.console");

  /** The bytes of the port file that stand for two locks. */
  private static final int LOCK_TO_JOIN = 100;

  private static final int LOCK_TO_SERVE = 101;

  private static final Duration BIND_TIMEOUT = Duration.ofSeconds(30);

  private final Path directory;
  private final FileChannel portFile;
  private final int port;
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  private boolean isClosed;

  /** At most one in a JVM for each folder. */
  public SharedZooKeeper(Path directory) throws IOException {
    this.directory = Files.createDirectories(directory);
    portFile = FileChannel.open(directory.resolve("port"), CREATE, READ, WRITE);
    opened.push(portFile);
    Startup startup;
    try (var unused = portFile.lock(LOCK_TO_JOIN, 1, false)) {
      ByteBuffer stored = ByteBuffer.allocate(Integer.BYTES);
      portFile.read(stored, 0);
      if (portFile.tryLock(LOCK_TO_SERVE, 1, false) == null) {
        port = stored.getInt(0);
        startup = this::takeOver;
      } else {
        ServerSocket socket = listenPreferring(stored.getInt(0));
        port = socket.getLocalPort();
        portFile.write(stored.clear().putInt(0, port), 0);
        startup = () -> serveOnFirstConnection(socket);
      }
    }
    Thread thread = new Thread(() -> runLogged(startup), "gale-zookeeper");
    thread.setDaemon(true);
    thread.start();
  }

  private interface Startup {
    void run() throws IOException;
  }

  public int port() {
    return port;
  }

  private void runLogged(Startup startup) {
    try {
      startup.run();
    } catch (IOException | RuntimeException e) {
      synchronized (this) {
        if (!isClosed) {
          CONSOLE.error("The ZooKeeper in {} cannot start: {}", directory, e.toString(), e);
        }
      }
    }
  }

  private void takeOver() throws IOException {
    portFile.lock(LOCK_TO_SERVE, 1, false);
    // A process that is killed may lose its lock a moment before its port.
    for (Deadline deadline = Deadline.after(BIND_TIMEOUT, "ZooKeeper's port"); ; deadline.pause()) {
      try {
        serveOnFirstConnection(listen(port));
        return;
      } catch (BindException stillTaken) {
        if (deadline.hasPassed()) {
          throw stillTaken;
        }
      }
    }
  }

  /** That first connection is closed. ZooKeeper's client reconnects by itself. */
  private void serveOnFirstConnection(ServerSocket socket) throws IOException {
    try (socket) {
      socket.accept().close();
    }
    synchronized (this) {
      if (!isClosed) {
        opened.push(LoopbackZooKeeper.start(directory, port));
      }
    }
  }

  /** Prefers the last port, which a run that waits to take over has given to its topologies. */
  private ServerSocket listenPreferring(int lastPort) throws IOException {
    try {
      return listen(lastPort);
    } catch (BindException | IllegalArgumentException taken) {
      return listen(0);
    }
  }

  private synchronized ServerSocket listen(int wanted) throws IOException {
    if (isClosed) {
      throw new IOException("It is closed");
    }
    ServerSocket socket = new ServerSocket(wanted, 0, LoopbackZooKeeper.addressOf(0).getAddress());
    opened.push(socket);
    return socket;
  }

  /** The locks go last, when the port is free for a successor. */
  @Override
  public synchronized void close() {
    isClosed = true;
    while (!opened.isEmpty()) {
      try {
        opened.pop().close();
      } catch (Exception e) {
        CONSOLE.warn("The ZooKeeper in {} did not stop cleanly: {}", directory, e.toString(), e);
      }
    }
  }
}
