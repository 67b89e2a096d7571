package dev.gale.fleet.storm;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.RefusedException;
import dev.gale.bridge.StormVersion;
import dev.gale.bridge.client.StormAddress;
import dev.gale.config.ConfigFile;
import dev.gale.config.GaleKeys;
import dev.gale.config.OldSettings;
import dev.gale.fleet.Blobs;
import dev.gale.fleet.Failures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.SubmitOptions;
import org.apache.storm.generated.TopologyInitialStatus;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.NimbusClient;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;

/** The Nimbus of a Storm from 0.9 on. */
public final class StormNimbus {
  private static final int TIMEOUT_MILLIS = 120_000;

  /** Replies with executors' counts are far larger than the 1 MB that calls may have. */
  private static final int MAX_REPLY_BYTES = 256 << 20;

  private final Map<String, Object> clientConf;
  private final Map<String, Object> clusterConf;
  private final StormVersion version;
  private final boolean usesTls;
  private final String host;
  private final int port;

  /** What is done on one connection. */
  public interface Call<T> {
    T on(Nimbus.Client nimbus) throws TException, IOException;
  }

  /** Finds the leader and its version. */
  public StormNimbus(StormAddress address) {
    clientConf = new HashMap<>(Utils.readDefaultConfig());
    clientConf.put(Config.NIMBUS_THRIFT_MAX_BUFFER_SIZE, MAX_REPLY_BYTES);
    if (address.stormYaml() != null) {
      clientConf.putAll(OldSettings.translated(ConfigFile.read(address.stormYaml()).values()));
    }
    clientConf.put(Config.STORM_NIMBUS_RETRY_TIMES, 0);
    usesTls = ObjectReader.getBoolean(clientConf.get(Config.NIMBUS_THRIFT_CLIENT_USE_TLS), false);
    String portKey = usesTls ? Config.NIMBUS_THRIFT_TLS_PORT : Config.NIMBUS_THRIFT_PORT;
    int givenPort =
        Objects.requireNonNullElseGet(
            address.port(), () -> ObjectReader.getInt(clientConf.get(portKey)));
    RawStruct cluster = call(address.host(), givenPort, StormNimbus::clusterInfo);
    // Where there is only one, the user's way to it may be the only one that works.
    Optional<RawStruct> leader =
        cluster.structs(4).stream()
            .filter(nimbus -> cluster.structs(4).size() > 1 && nimbus.flag(4))
            .findFirst();
    host = leader.map(nimbus -> nimbus.text(1)).orElse(address.host());
    port = leader.map(nimbus -> (int) nimbus.number(usesTls ? 6 : 2)).orElse(givenPort);
    clusterConf = Utils.parseJson(call(Nimbus.Client::getNimbusConf));
    version = versionOf(cluster, clusterConf);
  }

  /** Nimbuses say theirs since 1.0, and 0.10 was the first to have credentials. */
  private static StormVersion versionOf(RawStruct cluster, Map<String, Object> conf) {
    return Stream.concat(
            cluster.structs(4).stream().map(nimbus -> nimbus.text(5)),
            cluster.structs(1).stream().map(supervisor -> supervisor.text(6)))
        .flatMap(text -> StormVersion.parse(text).stream())
        .findFirst()
        .or(
            () ->
                StormVersion.parse(conf.containsKey("task.credentials.poll.secs") ? "0.10" : "0.9"))
        .orElseThrow();
  }

  /** Moving a topology from a Gale to itself would kill it. */
  public StormNimbus unlessGale() {
    if (clusterConf.containsKey(GaleKeys.VERSION)) {
      throw new RefusedException(
          "%s:%d is a Gale server. Name Storm's Nimbus with --nimbus.".formatted(host, port));
    }
    return this;
  }

  public Map<String, Object> clusterConf() {
    return clusterConf;
  }

  public StormVersion version() {
    return version;
  }

  public List<Listed> list() {
    return call(StormNimbus::clusterInfo).structs(3).stream().map(Listed::of).toList();
  }

  public Optional<Listed> find(String name) {
    return list().stream().filter(topology -> topology.name().equals(name)).findFirst();
  }

  public List<Executor> executorsOf(String id) {
    RawStruct reply =
        call(nimbus -> RawStruct.call(nimbus.getInputProtocol(), "getTopologyInfo", id));
    return reply.struct(0).structs(4).stream().map(Executor::of).toList();
  }

  /** Storm 0.x has no blob store, and serves the files of its own folder instead. */
  void downloadJar(String id, Path file) {
    call(
        nimbus -> {
          if (version.major() > 0) {
            new Blobs(nimbus).download(id + "-stormjar.jar", file);
          } else {
            String path =
                "%s/nimbus/stormdist/%s/stormjar.jar"
                    .formatted(clusterConf.get(Config.STORM_LOCAL_DIR), id);
            String session =
                RawStruct.call(nimbus.getInputProtocol(), "beginFileDownload", path).text(0);
            Blobs.receive(() -> nimbus.downloadChunk(session), file);
          }
          return file;
        });
  }

  public void submitInactive(
      String name, Path jar, Map<String, Object> conf, StormTopology topology) {
    call(
        nimbus -> {
          String location = nimbus.beginFileUpload();
          Blobs.send(jar, chunk -> nimbus.uploadChunk(location, chunk));
          nimbus.finishFileUpload(location);
          nimbus.submitTopologyWithOpts(
              name,
              location,
              JSONValue.toJSONString(conf),
              topology,
              new SubmitOptions(TopologyInitialStatus.INACTIVE));
          return name;
        });
  }

  public void activate(String name) {
    call(
        nimbus -> {
          nimbus.activate(name);
          return name;
        });
  }

  public void kill(String name, KillOptions options) {
    call(
        nimbus -> {
          nimbus.killTopologyWithOpts(name, options);
          return name;
        });
  }

  public <T> T call(Call<T> call) {
    return call(host, port, call);
  }

  @SuppressWarnings("deprecation") // The builder asks for the leader in a way that old ones lack.
  private <T> T call(String toHost, int toPort, Call<T> call) {
    try (NimbusClient client =
        new NimbusClient(clientConf, toHost, toPort, TIMEOUT_MILLIS, null, usesTls)) {
      return call.on((Nimbus.Client) client.getClient());
    } catch (TException | IOException | RuntimeException e) {
      throw new ClusterException(
          "Cannot use the Nimbus at %s, port %d: %s"
              .formatted(toHost, toPort, Failures.describe(e)),
          e);
    }
  }

  private static RawStruct clusterInfo(Nimbus.Client nimbus) throws TException {
    return RawStruct.call(nimbus.getInputProtocol(), "getClusterInfo").struct(0);
  }
}
