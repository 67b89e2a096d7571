package dev.gale.server;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;
import javax.security.auth.Subject;
import org.apache.storm.security.auth.ReqContext;
import org.apache.storm.security.auth.SingleUserPrincipal;
import org.apache.storm.shade.com.google.common.util.concurrent.ThreadFactoryBuilder;
import org.apache.storm.shade.com.google.common.util.concurrent.Uninterruptibles;
import org.apache.storm.thrift.TException;
import org.apache.storm.thrift.TProcessor;
import org.apache.storm.thrift.protocol.TBinaryProtocol;
import org.apache.storm.thrift.protocol.TProtocol;
import org.apache.storm.thrift.transport.TSocket;
import org.apache.storm.thrift.transport.TTransportException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One port. Each connection has a thread, which is where Storm's classes look for the caller. */
final class Listener implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Listener.class);
  private static final int MAX_CONNECTIONS = 512;
  private static final int HANDSHAKE_MILLIS = 30_000;
  private static final Duration ACCEPT_PAUSE = Duration.ofMillis(200);
  private static final Duration DRAIN_LIMIT = Duration.ofSeconds(1);

  private final Transport transport;
  private final ServerSocket port;
  private final Set<Socket> connections = ConcurrentHashMap.newKeySet();
  private final ThreadFactory threads = daemons("gale-server");

  Listener(Transport transport, ServerSocket port) {
    this.transport = transport;
    this.port = port;
  }

  static ThreadFactory daemons(String name) {
    return new ThreadFactoryBuilder().setDaemon(true).setNameFormat(name + "-%d").build();
  }

  /** Tells Storm's authorizers whom the current thread serves. */
  static void noteCaller(InetAddress address, @Nullable String principal) {
    ReqContext caller = ReqContext.context();
    caller.setRemoteAddress(address);
    caller.setSubject(
        principal == null
            ? null
            : new Subject(true, Set.of(new SingleUserPrincipal(principal)), Set.of(), Set.of()));
  }

  int port() {
    return port.getLocalPort();
  }

  boolean isTls() {
    return transport instanceof TlsTransport;
  }

  void serve(TProcessor processor) {
    threads.newThread(() -> accept(processor)).start();
  }

  private void accept(TProcessor processor) {
    while (!port.isClosed()) {
      try {
        Socket socket = port.accept();
        if (connections.size() >= MAX_CONNECTIONS) {
          LOG.warn("Turned away {}: {} are connected", socket.getInetAddress(), MAX_CONNECTIONS);
          socket.close();
        } else {
          connections.add(socket);
          threads.newThread(() -> converse(socket, processor)).start();
        }
      } catch (IOException e) {
        if (!port.isClosed()) {
          LOG.warn("Cannot take a connection on port {}", port(), e);
          Uninterruptibles.sleepUninterruptibly(ACCEPT_PAUSE);
        }
      }
    }
  }

  private void converse(Socket socket, TProcessor processor) {
    try (socket) {
      TSocket plain = new TSocket(socket);
      socket.setSoTimeout(HANDSHAKE_MILLIS);
      Transport.Peer peer = transport.handshake(plain);
      socket.setSoTimeout(0); // A client may keep its connection for as long as it lives.
      socket.setKeepAlive(true);
      noteCaller(socket.getInetAddress(), peer.principal());
      TProtocol protocol = new TBinaryProtocol(peer.transport());
      while (!port.isClosed()) {
        processor.process(protocol, protocol);
      }
    } catch (IOException | TException | RuntimeException e) {
      boolean hungUp =
          e instanceof TTransportException ended
              && ended.getType() == TTransportException.END_OF_FILE;
      if (!hungUp && !port.isClosed()) {
        LOG.warn("Dropped the connection from {}: {}", socket.getInetAddress(), e.toString());
      }
    } finally {
      connections.remove(socket);
    }
  }

  /** Reads no more calls, and gives those in progress a moment to reply. */
  void drain() {
    close(port);
    connections.forEach(socket -> close(socket::shutdownInput));
    long deadline = System.nanoTime() + DRAIN_LIMIT.toNanos();
    while (!connections.isEmpty() && System.nanoTime() - deadline < 0) {
      Uninterruptibles.sleepUninterruptibly(DRAIN_LIMIT.dividedBy(100));
    }
  }

  @Override
  public void close() {
    close(port);
    connections.forEach(Listener::close);
  }

  private static void close(Closeable socket) {
    try {
      socket.close();
    } catch (IOException e) {
      LOG.debug("Cannot close {}", socket, e);
    }
  }
}
