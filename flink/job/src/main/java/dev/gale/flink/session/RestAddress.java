package dev.gale.flink.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gale.bridge.ClusterException;
import dev.gale.flink.internal.FlinkInternals;
import dev.gale.flink.rest.Causes;
import dev.gale.flink.rest.RestApi;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.client.program.rest.RestClusterClient;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.SecurityOptions;
import org.jspecify.annotations.Nullable;

/** Where a session cluster's REST API answers, and how to talk to it. */
public final class RestAddress {
  private static final Set<String> THIS_MACHINE = Set.of("localhost", "[::1]");

  /** Each holds a session in ZooKeeper. */
  private static final Map<List<?>, RestAddress> LEADERS = new ConcurrentHashMap<>();

  private final Configuration config;
  private final String origin;
  private final @Nullable ElectedLeader leader;
  private final RestApi api;

  private RestAddress(Configuration config, String origin, @Nullable ElectedLeader leader) {
    this.config = config;
    this.origin = origin;
    this.leader = leader;
    api =
        leader == null ? new RestApi(origin, config) : new RestApi(leader::origin, origin, config);
  }

  /** Whichever JobManager leads in the ZooKeeper that the options name. */
  public static RestAddress ofLeader(
      Map<String, String> flinkOptions, Map<String, String> zooKeeperProperties) {
    return LEADERS.computeIfAbsent(
        List.of(flinkOptions, zooKeeperProperties),
        key -> {
          Configuration config = Configuration.fromMap(flinkOptions);
          config.set(RestOptions.RETRY_MAX_ATTEMPTS, 0);
          return new RestAddress(
              config, "the leading JobManager", new ElectedLeader(config, zooKeeperProperties));
        });
  }

  /** {@code rest.address} may be a host, a host and port, or a URL. */
  public static RestAddress of(Map<String, String> flinkOptions) {
    Configuration config = Configuration.fromMap(flinkOptions);
    URI url = parse(config.getOptional(RestOptions.ADDRESS).orElseThrow(RestAddress::missing));
    boolean isTls = "https".equals(url.getScheme()) || SecurityOptions.isRestSSLEnabled(config);
    int port = url.getPort() >= 0 ? url.getPort() : defaultPort(config, url);
    config.set(SecurityOptions.SSL_REST_ENABLED, isTls);
    config.set(JobManagerOptions.ADDRESS, url.getHost());
    config.set(RestOptions.RETRY_MAX_ATTEMPTS, 0); // Callers know better which requests to repeat.
    if (url.getRawPath().length() > 1) {
      config.set(RestOptions.PATH, url.getRawPath().replaceFirst("/+$", ""));
    }
    return new RestAddress(
        config, (isTls ? "https://" : "http://") + url.getHost() + ":" + port, null);
  }

  private static ClusterException missing() {
    return new ClusterException(
        "The target 'session' needs the address of a Flink cluster. Give --jobmanager HOST:PORT, or"
            + " -D rest.address=HOST:PORT before the jar's name: after it, -D goes to main.",
        null);
  }

  private static URI parse(String address) {
    try {
      URI url = new URI(address.contains("://") ? address : "//" + address);
      boolean isHttp = url.getScheme() == null || url.getScheme().matches("https?");
      if (isHttp && url.getHost() != null && url.getUserInfo() == null && url.getPort() <= 0xFFFF) {
        return url;
      }
    } catch (URISyntaxException malformed) {
      // Reported below.
    }
    throw new ClusterException(
        "'%s' is no address of a Flink cluster. Write HOST:PORT or http(s)://HOST:PORT."
            .formatted(address.replaceFirst("[^/]*@", "***@")),
        null);
  }

  private static int defaultPort(Configuration config, URI url) {
    try {
      return config
          .getOptional(RestOptions.PORT)
          .orElse(
              url.getScheme() == null
                  ? RestOptions.PORT.defaultValue()
                  : url.getScheme().equals("https") ? 443 : 80);
    } catch (IllegalArgumentException e) {
      throw new ClusterException("The Flink option rest.port must be a number.", e);
    }
  }

  public RestApi api() {
    return api;
  }

  /** The same for spellings that must mean one host. Names that share an IP address need not. */
  String folderName() {
    URI url = URI.create(origin);
    String host = url.getHost().toLowerCase(Locale.ROOT).replaceFirst("\\.$", "");
    String path = api.address().substring(origin.length());
    return URLEncoder.encode(
        (THIS_MACHINE.contains(host) ? "127.0.0.1" : host) + ":" + url.getPort() + path, UTF_8);
  }

  /** The client uses this address, even if the options describe high availability. */
  RestClusterClient<String> newClient() {
    try {
      return leader == null ? FlinkInternals.restClientAt(origin, config) : leader.newClient();
    } catch (Exception e) {
      throw new ClusterException("Cannot connect to " + origin + ": " + Causes.rootOf(e), e);
    }
  }
}
