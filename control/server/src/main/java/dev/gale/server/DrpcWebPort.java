package dev.gale.server;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsServer;
import dev.gale.bridge.RefusedException;
import dev.gale.drpc.DrpcService;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.storm.shade.com.google.common.util.concurrent.Uninterruptibles;
import org.jspecify.annotations.Nullable;

/** DRPC's HTTP or HTTPS port. It leaves loopback only if callers must show a certificate. */
final class DrpcWebPort implements AutoCloseable {
  private static final String HTTP_PORT = "drpc.http.port";
  private static final String HTTPS = "drpc.https.";
  private static final String HTTPS_PORT = HTTPS + "port";
  private static final String FILTER = "drpc.http.filter";

  /** As many calls as Storm's Jetty runs at once. */
  private static final int THREADS = 200;

  private final HttpServer server;
  private final ServerHost host;
  private final ThreadPoolExecutor threads =
      new ThreadPoolExecutor(
          THREADS,
          THREADS,
          1,
          TimeUnit.MINUTES,
          new LinkedBlockingQueue<>(),
          Listener.daemons("gale-drpc-http"));

  private DrpcWebPort(ServerHost host, String key, int port, @Nullable WebTls tls) {
    this.host = host;
    try {
      InetSocketAddress address = new InetSocketAddress(host.address(), port);
      if (tls == null) {
        server = HttpServer.create(address, 0);
      } else {
        HttpsServer secure = HttpsServer.create(address, 0);
        secure.setHttpsConfigurator(tls);
        server = secure;
      }
    } catch (IOException | IllegalArgumentException e) {
      throw host.cannotListen(key, port, e);
    }
    threads.allowCoreThreadTimeOut(true);
    server.setExecutor(threads);
  }

  /** Opens the ports that Storm would, and hands each to {@code opened} at once. */
  static void openAll(
      Map<String, Object> conf, ServerHost host, DrpcService drpc, Consumer<DrpcWebPort> opened) {
    int httpPort = ServerHost.portIn(conf, HTTP_PORT, -1);
    int httpsPort = ServerHost.portIn(conf, HTTPS_PORT, -1);
    if (httpPort < 0) {
      return;
    }
    if (conf.get(FILTER) != null) {
      throw new RefusedException(
          ("%s is set, but Gale runs no servlet filters. Remove it and check callers with %s, or"
                  + " turn HTTP off with %s: -1.")
              .formatted(FILTER, HTTPS + WebTls.NEED_CERTIFICATE, HTTP_PORT));
    }
    // Headers and body leave apart, and Nagle's algorithm would hold the body for 40 ms.
    System.getProperties().putIfAbsent("sun.net.httpserver.nodelay", "true");
    // By default the JDK lets a caller who stalls keep a thread for ever, and takes any number.
    System.getProperties().putIfAbsent("sun.net.httpserver.maxReqTime", "60");
    System.getProperties().putIfAbsent("jdk.httpserver.maxConnections", "4096");
    DrpcWebCalls calls = new DrpcWebCalls(drpc, Service.DRPC.type.getMaxBufferSize(conf));
    if (httpsPort > 0) {
      WebTls tls = WebTls.of(conf, HTTPS);
      ServerHost allowed = tls.authenticates() ? host : keptLocal(host);
      opened.accept(new DrpcWebPort(allowed, HTTPS_PORT, httpsPort, tls).serve(calls));
    }
    if (httpsPort <= 0 || !Boolean.TRUE.equals(conf.get("drpc.disable.http.binding"))) {
      opened.accept(new DrpcWebPort(keptLocal(host), HTTP_PORT, httpPort, null).serve(calls));
    }
  }

  private static ServerHost keptLocal(ServerHost host) {
    return host.address().isLoopbackAddress() ? host : ServerHost.LOOPBACK;
  }

  private DrpcWebPort serve(DrpcWebCalls calls) {
    server.createContext("/", calls);
    server.start();
    return this;
  }

  String url() {
    String scheme = server instanceof HttpsServer ? "https://" : "http://";
    return scheme + host.withPort(server.getAddress().getPort()) + "/drpc";
  }

  /** Gives the replies that are being written a moment. */
  @Override
  public void close() {
    threads.shutdown();
    var unused = Uninterruptibles.awaitTerminationUninterruptibly(threads, 1, TimeUnit.SECONDS);
    server.stop(0);
  }
}
