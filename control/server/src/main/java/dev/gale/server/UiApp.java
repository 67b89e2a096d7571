package dev.gale.server;

import dev.gale.bridge.cluster.Cluster;
import dev.gale.nimbus.GaleNimbus;
import java.nio.channels.ServerSocketChannel;
import java.util.Map;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import org.apache.storm.generated.NimbusSummary;
import org.jspecify.annotations.Nullable;

/** What answers on the UI's port. It is a service of gale-web, whose libraries no topology sees. */
public interface UiApp {
  /**
   * A port that is bound already.
   *
   * @param needsCertificate whether TLS lets in only callers that the trust store knows
   */
  record Endpoint(
      ServerSocketChannel socket,
      @Nullable SSLContext tls,
      boolean needsCertificate,
      UiToken token) {}

  /**
   * What the pages are about.
   *
   * @param settings those that the operator has given, without defaults.yaml
   */
  record Backend(
      GaleNimbus nimbus,
      Cluster cluster,
      Supplier<NimbusSummary> leader,
      Map<String, Object> settings,
      UiPermissions permissions) {}

  /** Returns once it answers. Closing the result stops it. */
  AutoCloseable serve(Endpoint endpoint, Backend backend);
}
