package dev.gale.zookeeper;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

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
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The durable ZooKeeper of embedded runs. Those that use one folder at the same time share it: one
 * serves it, and when that one ends another goes on at the same port. Few topologies need it, so
 * the server starts only when a client first knocks.
 */
public final class SharedZooKeeper implements AutoCloseable {
  private static final Logger CONSOLE = LoggerFactory.getLogger("dev.gale.console");

  /** The bytes of the port file that stand for two locks. */
  private static final int LOCK_TO_JOIN = 100;

  private static final int LOCK_TO_SERVE = 101;

  private static final int BIND_TRIES = 300;
  private static final Duration BIND_PAUSE = Duration.ofMillis(100);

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
    Turn turn;
    try (var unused = portFile.lock(LOCK_TO_JOIN, 1, false)) {
      ByteBuffer stored = ByteBuffer.allocate(Integer.BYTES);
      portFile.read(stored, 0);
      if (portFile.tryLock(LOCK_TO_SERVE, 1, false) == null) {
        port = stored.getInt(0);
        turn = this::succeed;
      } else {
        ServerSocket door = listenNear(stored.getInt(0));
        port = door.getLocalPort();
        portFile.write(stored.clear().putInt(0, port), 0);
        turn = () -> serveAtFirstKnock(door);
      }
    }
    Thread thread = new Thread(() -> take(turn), "gale-zookeeper");
    thread.setDaemon(true);
    thread.start();
  }

  private interface Turn {
    void run() throws IOException;
  }

  public int port() {
    return port;
  }

  private void take(Turn turn) {
    try {
      turn.run();
    } catch (IOException | RuntimeException e) {
      synchronized (this) {
        if (!isClosed) {
          CONSOLE.error("The ZooKeeper in {} cannot start: {}", directory, e.toString(), e);
        }
      }
    }
  }

  private void succeed() throws IOException {
    portFile.lock(LOCK_TO_SERVE, 1, false);
    // A process that is killed may lose its lock a moment before its port.
    for (int tries = 1; ; tries++) {
      try {
        serveAtFirstKnock(listen(port));
        return;
      } catch (BindException stillTaken) {
        if (tries == BIND_TRIES) {
          throw stillTaken;
        }
        LockSupport.parkNanos(BIND_PAUSE.toNanos());
      }
    }
  }

  /** The client that knocks is turned away, and comes back by itself. */
  private void serveAtFirstKnock(ServerSocket door) throws IOException {
    try (door) {
      door.accept().close();
    }
    synchronized (this) {
      if (!isClosed) {
        opened.push(LoopbackZooKeeper.start(directory, port));
      }
    }
  }

  /** A run that waits for its turn has told its topologies the last port, so that comes first. */
  private ServerSocket listenNear(int lastPort) throws IOException {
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
    ServerSocket door = new ServerSocket(wanted, 0, LoopbackZooKeeper.addressOf(0).getAddress());
    opened.push(door);
    return door;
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
