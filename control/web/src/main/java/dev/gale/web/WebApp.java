package dev.gale.web;

import dev.gale.server.UiApp;
import dev.gale.web.actions.ActionsApi;
import dev.gale.web.dashboard.Assets;
import dev.gale.web.dashboard.DashboardApi;
import dev.gale.web.dashboard.LogsApi;
import dev.gale.web.http.RequestAuthorizer;
import dev.gale.web.http.Routes;
import dev.gale.web.live.KafkaLag;
import dev.gale.web.live.Prometheus;
import dev.gale.web.rest.StormApi;
import io.javalin.Javalin;
import io.javalin.config.JavalinConfig;
import io.javalin.config.SizeUnit;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** The dashboard, Storm UI's REST API and the Prometheus endpoint, on one port. */
public final class WebApp implements UiApp {
  private static final int MAX_THREADS = 64;
  private static final int MAX_JAR_GB = 2;

  @Override
  public AutoCloseable serve(Endpoint endpoint, Backend backend) {
    Javalin server =
        Javalin.create(
            config -> {
              configure(config, endpoint);
              Routes routes = new Routes(config.routes, new RequestAuthorizer(endpoint, backend));
              KafkaLag lag = new KafkaLag(backend.settings(), backend.cluster().hosting());
              new StormApi(backend, lag).addTo(routes);
              new Prometheus(backend.cluster(), backend.nimbus().health(), lag).addTo(routes);
              new DashboardApi(backend, lag).addTo(routes);
              new LogsApi(backend.cluster(), backend.nimbus().health()).addTo(routes);
              new ActionsApi(backend).addTo(routes);
              new Assets().addTo(config.routes);
            });
    server.start();
    return server::stop;
  }

  private static void configure(JavalinConfig config, Endpoint endpoint) {
    config.startup.showJavalinBanner = false;
    config.startup.showOldJavalinVersionWarning = false;
    config.startup.startupWatcherEnabled = false;
    config.http.prefer405over404 = true;
    QueuedThreadPool threads = new QueuedThreadPool(MAX_THREADS, 4);
    threads.setName("gale-ui");
    threads.setDaemon(true);
    config.jetty.threadPool = threads;
    config.jetty.multipartConfig.maxTotalRequestSize(MAX_JAR_GB, SizeUnit.GB);
    config.jetty.addConnector((server, http) -> connector(server, http, endpoint));
  }

  private static ServerConnector connector(
      Server server, HttpConfiguration http, Endpoint endpoint) {
    SslContextFactory.Server tls = null;
    if (endpoint.tls() != null) {
      tls = new SslContextFactory.Server();
      tls.setSslContext(endpoint.tls());
      tls.setNeedClientAuth(endpoint.needsCertificate());
      http.addCustomizer(new SecureRequestCustomizer(/* sniHostCheck= */ false));
    }
    ServerConnector connector = new ServerConnector(server, tls, new HttpConnectionFactory(http));
    try {
      connector.open(endpoint.socket());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return connector;
  }
}
