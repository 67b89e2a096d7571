package dev.gale.server;

import dev.gale.bridge.Deadline;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ThreadFactory;
import javax.security.auth.Subject;
import org.apache.storm.security.auth.ReqContext;
import org.apache.storm.security.auth.SingleUserPrincipal;
import org.apache.storm.shade.com.google.common.util.concurrent.RateLimiter;
import org.apache.storm.shade.com.google.common.util.concurrent.ThreadFactoryBuilder;
import org.apache.storm.shade.com.google.common.util.concurrent.Uninterruptibles;
import org.apache.storm.shade.org.apache.commons.lang.StringUtils;
import org.apache.storm.thrift.TException;
import org.apache.storm.thrift.TProcessor;
import org.apache.storm.thrift.protocol.TProtocol;
import org.apache.storm.thrift.transport.TTransportException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One port. Each connection has a thread, which is where Storm's classes look for the caller. */
final class Listener implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Listener.class);
  private static final int WARNINGS_PER_SECOND = 5;
  private static final int MAX_WARNING_CHARS = 500;
  private static final Duration ACCEPT_PAUSE = Duration.ofMillis(200);
  private static final Duration DRAIN_LIMIT = Duration.ofSeconds(1);

  private final Transport transport;
  private final ServerSocket port;
  private final Connections connections;
  private final RateLimiter warnings = RateLimiter.create(WARNINGS_PER_SECOND);
  private final ThreadFactory threads = daemons("gale-server");

  Listener(Transport transport, ServerSocket port) {
    this.transport = transport;
    this.port = port;
    connections = new Connections(transport.maxCallBytes());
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
        if (connections.admit(socket)) {
          threads.newThread(() -> serveConnection(socket, processor)).start();
        } else {
          warnOfDrop(socket, Connections.MAX + " calls are in progress");
          socket.close();
        }
      } catch (IOException e) {
        if (!port.isClosed()) {
          LOG.warn("Cannot take a connection on port {}", port(), e);
          Uninterruptibles.sleepUninterruptibly(ACCEPT_PAUSE);
        }
      }
    }
  }

  private void serveConnection(Socket socket, TProcessor processor) {
    try (socket) {
      Connection connection = new Connection(socket, transport, connections);
      Transport.Peer peer = transport.handshake(connection);
      noteCaller(socket.getInetAddress(), peer.principal());
      TProtocol protocol = connection.protocolOver(peer.transport());
      try {
        while (!port.isClosed() && connection.awaitCall(peer.transport())) {
          processor.process(protocol, protocol);
        }
      } catch (IOException | TException | RuntimeException e) {
        warnOfDrop(socket, e.toString());
        connection.refuse(protocol, e);
      }
    } catch (IOException | TException | RuntimeException e) {
      boolean hungUp =
          e instanceof TTransportException ended
              && ended.getType() == TTransportException.END_OF_FILE;
      if (!hungUp) {
        warnOfDrop(socket, e.toString());
      }
    } finally {
      connections.remove(socket);
    }
  }

  private void warnOfDrop(Socket socket, String why) {
    if (!port.isClosed() && warnings.tryAcquire()) {
      LOG.warn(
          "Dropped the connection from {}: {}",
          socket.getInetAddress(),
          StringUtils.abbreviate(why, MAX_WARNING_CHARS));
    }
  }

  /** Reads no more calls, and gives those in progress a moment to reply. */
  void drain() {
    close(port);
    connections.all().forEach(socket -> close(socket::shutdownInput));
    Deadline.after(DRAIN_LIMIT, "the last replies")
        .awaitUninterruptibly(() -> connections.all().isEmpty());
  }

  @Override
  public void close() {
    close(port);
    connections.all().forEach(Listener::close);
  }

  private static void close(Closeable socket) {
    try {
      socket.close();
    } catch (IOException e) {
      LOG.debug("Cannot close {}", socket, e);
    }
  }
}
