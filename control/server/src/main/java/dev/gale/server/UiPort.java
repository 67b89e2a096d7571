package dev.gale.server;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.client.StormClient;
import dev.gale.config.SignOn;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The port of the dashboard and the REST API. It is only bound at first: the web server is loaded
 * when the first caller connects, so a run that nobody looks at pays nothing for it.
 */
public final class UiPort implements StormClient.Server {
  private static final String HOST = "ui.host";
  private static final String PORT = "ui.port";
  private static final String HTTPS = "ui.https.";
  private static final String FILTER = "ui.filter";
  private static final int USUAL_PORT = 8080;

  private final ServerHost host;
  private final UiApp.Endpoint endpoint;
  private final Selector firstCaller;
  private volatile @Nullable AutoCloseable app;

  private UiPort(ServerHost host, ServerSocketChannel socket, @Nullable WebTls tls, UiToken token)
      throws IOException {
    this.host = host;
    endpoint =
        new UiApp.Endpoint(
            socket,
            tls == null ? null : tls.getSSLContext(),
            tls != null && tls.authenticates(),
            token);
    firstCaller = Selector.open();
    socket.configureBlocking(false).register(firstCaller, SelectionKey.OP_ACCEPT);
  }

  /**
   * Empty if the UI is turned off.
   *
   * @param settings the operator's only, since defaults.yaml names every address
   * @throws RefusedException if they are unsafe, or name a port that is taken
   */
  public static Optional<UiPort> ofServer(Map<String, Object> settings, UiToken token)
      throws IOException {
    boolean isSecure = ServerHost.portIn(settings, HTTPS + "port", -1) > 0;
    String key = isSecure ? HTTPS + "port" : PORT;
    int port = ServerHost.portIn(settings, key, USUAL_PORT);
    if (port < 0) {
      return Optional.empty();
    }
    ServerHost host = ServerHost.of(settings, HOST);
    WebTls tls = isSecure ? WebTls.of(settings, HTTPS) : null;
    String wayOut =
        "Check callers' certificates with %sport and %s, or turn the UI off with %s: -1."
            .formatted(HTTPS, HTTPS + WebTls.NEED_CERTIFICATE, PORT);
    if (settings.get(FILTER) != null) {
      throw new RefusedException(
          FILTER + " is set, but Gale runs no servlet filters, so remove it. " + wayOut);
    }
    if (!host.address().isLoopbackAddress() && (tls == null || !tls.authenticates())) {
      throw new RefusedException(
          "%s is %s, but without authentication the UI listens only on loopback. %s"
              .formatted(HOST, settings.get(HOST), wayOut));
    }
    var unused = SignOn.in(settings); // The app would find a fault only at its first caller.
    token.ensure();
    LastUiPort last = LastUiPort.of(settings, token);
    List<Integer> choices = new ArrayList<>();
    if (port != 0) {
      choices.add(port);
    }
    boolean mayMove = port == 0 || settings.get(key) == null;
    if (mayMove) {
      last.read().ifPresent(choices::add);
      choices.add(0);
    }
    ServerSocketChannel socket = bind(host, key, choices);
    if (socket.socket().getLocalPort() != port) {
      last.write(socket.socket().getLocalPort());
    }
    return Optional.of(new UiPort(host, socket, tls, token));
  }

  /** Always on loopback, and on another port if its own is taken, whatever a server would do. */
  public static Optional<UiPort> ofEmbeddedRun(Map<String, Object> settings, UiToken token)
      throws IOException {
    int port = ServerHost.portIn(settings, PORT, USUAL_PORT);
    if (port < 0) {
      return Optional.empty();
    }
    token.ensure();
    ServerHost host = ServerHost.LOOPBACK;
    return Optional.of(new UiPort(host, bind(host, PORT, List.of(port, 0)), null, token));
  }

  /** Takes the first of the {@code choices} that is free. */
  private static ServerSocketChannel bind(ServerHost host, String key, List<Integer> choices)
      throws IOException {
    int port = choices.get(0);
    ServerSocketChannel socket = ServerSocketChannel.open();
    try {
      return socket.bind(new InetSocketAddress(host.address(), port));
    } catch (IOException | IllegalArgumentException e) {
      socket.close();
      if (choices.size() > 1 && e instanceof BindException) {
        return bind(host, key, choices.subList(1, choices.size()));
      }
      throw host.cannotListen(key, port, e);
    }
  }

  /** From now on, a caller starts the app in {@code jar}. */
  public void serve(Path jar, Future<UiApp.Backend> backend) {
    Listener.daemons("gale-ui-start").newThread(() -> awaitCaller(jar, backend)).start();
  }

  private void awaitCaller(Path jar, Future<UiApp.Backend> backend) {
    try {
      try (firstCaller) {
        while (firstCaller.select() == 0) {
          Thread.onSpinWait();
        }
      }
      ClassLoader loader = new UiLoader(jar);
      Thread.currentThread().setContextClassLoader(loader);
      app =
          ServiceLoader.load(UiApp.class, loader).iterator().next().serve(endpoint, backend.get());
      if (!endpoint.socket().isOpen()) {
        close(); // This was closed while the app started.
      }
    } catch (Exception | LinkageError e) {
      if (endpoint.socket().isOpen()) {
        LoggerFactory.getLogger("dev.gale.console")
            .warn("The dashboard could not start from {}: {}", jar, e.toString(), e);
        close();
      }
    }
  }

  /** As a URL. */
  @Override
  public String address() {
    String scheme = endpoint.tls() == null ? "http://" : "https://";
    return scheme + host.withPort(endpoint.socket().socket().getLocalPort());
  }

  @Override
  public void close() {
    try (firstCaller;
        var socket = endpoint.socket();
        AutoCloseable started = app) {
      app = null;
    } catch (Exception e) {
      LoggerFactory.getLogger(UiPort.class).warn("Cannot close the UI", e);
    }
  }
}
