package dev.gale.kubernetes;

import dev.gale.bridge.Deadline;
import java.io.Closeable;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.flink.kubernetes.shaded.io.fabric8.kubernetes.client.PortForward;
import org.apache.flink.kubernetes.shaded.io.fabric8.kubernetes.client.dsl.PortForwardable;
import org.apache.flink.kubernetes.shaded.io.fabric8.kubernetes.client.http.WebSocketHandshakeException;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.IOUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A port on loopback that leads through the API server to a port of a pod. Thread-safe.
 *
 * <p>Flink makes a connection for each call. The client's own local forward remembers each until it
 * is closed itself, and leaves the far side open when the near one ends.
 */
final class Tunnel implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(Tunnel.class);
  private static final Duration TIME_TO_ANSWER = Duration.ofSeconds(10);

  private final PortForwardable pod;
  private final int port;
  private final Consumer<String> onRefusal;
  private final ServerSocketChannel server;
  private final InetSocketAddress address;
  private final Set<Connection> connections = ConcurrentHashMap.newKeySet();

  private Tunnel(PortForwardable pod, int port, Consumer<String> onRefusal) throws IOException {
    this.pod = pod;
    this.port = port;
    this.onRefusal = onRefusal;
    InetAddress loopback = InetAddress.getLoopbackAddress();
    server = ServerSocketChannel.open().bind(new InetSocketAddress(loopback, 0));
    address = (InetSocketAddress) server.getLocalAddress();
  }

  /** {@code onRefusal} is told why the API server refused a connection, before that is closed. */
  static Tunnel open(PortForwardable pod, int port, Consumer<String> onRefusal) throws IOException {
    Tunnel tunnel = new Tunnel(pod, port, onRefusal);
    Thread thread = new Thread(tunnel::acceptUntilClosed, "gale-tunnel");
    thread.setDaemon(true);
    thread.start();
    return tunnel;
  }

  /** Tries a pod that does not exist. The API server checks who asks before it looks for one. */
  static Optional<String> refusalFor(PortForwardable absentPod, int port) throws IOException {
    try (PortForward attempt = absentPod.portForward(port, null, null)) {
      Deadline.after(TIME_TO_ANSWER, "Kubernetes").await(attempt::errorOccurred);
      return refusalOf(attempt);
    }
  }

  private static Optional<String> refusalOf(PortForward forward) {
    return forward.getServerThrowables().stream()
        .flatMap(
            error ->
                ExceptionUtils.findThrowable(error, WebSocketHandshakeException.class).stream())
        .map(refused -> refused.getResponse().code())
        .filter(
            status ->
                status == HttpURLConnection.HTTP_FORBIDDEN
                    || status == HttpURLConnection.HTTP_UNAUTHORIZED)
        .map(
            status ->
                "Kubernetes refuses the port forward by which Gale reaches a JobManager (HTTP %d). Your account needs the verbs get and create on pods/portforward."
                    .formatted(status))
        .findFirst();
  }

  InetSocketAddress address() {
    return address;
  }

  int openCalls() {
    return connections.size();
  }

  private void acceptUntilClosed() {
    try {
      while (true) {
        new Connection(server.accept()).start();
      }
    } catch (IOException | RuntimeException e) {
      LOG.debug("The tunnel at {} has ended", address, e);
    } finally {
      IOUtils.closeQuietly(server);
      connections.forEach(Connection::hangUp);
    }
  }

  @Override
  public void close() throws IOException {
    server.close();
  }

  /** The near side of one forward, which the client reads, writes and at last closes. */
  private final class Connection implements ByteChannel {
    private final SocketChannel socket;
    private final CompletableFuture<PortForward> forward = new CompletableFuture<>();

    Connection(SocketChannel socket) {
      this.socket = socket;
    }

    void start() {
      connections.add(this);
      forward.complete(pod.portForward(port, this, this));
    }

    void hangUp() {
      IOUtils.closeQuietly(forward.getNow(null));
      IOUtils.closeQuietly(socket);
    }

    @Override
    public int read(ByteBuffer into) throws IOException {
      int count = socket.read(into);
      if (count < 0) {
        forward.join().close();
      }
      return count;
    }

    @Override
    public int write(ByteBuffer from) throws IOException {
      return socket.write(from);
    }

    @Override
    public boolean isOpen() {
      return socket.isOpen();
    }

    @Override
    public void close() throws IOException {
      connections.remove(this);
      refusalOf(forward.join()).ifPresent(onRefusal);
      socket.close();
    }
  }
}
