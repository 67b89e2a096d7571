package dev.gale.conformance.engine;

import static dev.gale.conformance.kit.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.flink.rest.RestApi;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.util.ShutdownHookUtil;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.utils.NimbusClient;
import org.apache.storm.utils.Utils;
import org.slf4j.LoggerFactory;

/** What {@code gale cluster start} runs, reached through Storm's own Thrift client. */
public final class LocalClusterEngine implements MultiProcessEngine {
  private final GaleCommand gale;
  private final RestApi rest;
  private final Map<String, Object> clientConf;

  LocalClusterEngine(Path directory) throws Exception {
    gale = new GaleCommand(directory.resolve("gale dir %20"));
    // The cluster would outlive a run that is interrupted.
    ShutdownHookUtil.addShutdownHook(this, "gale cluster", LoggerFactory.getLogger(getClass()));
    gale.succeed(
        "cluster",
        "start",
        "--port=0",
        "--flink-port=0",
        "--taskmanagers=2",
        "--heap=1500m",
        "--config=" + write(directory.resolve("storm.yaml"), ClusterSettings.STORM_YAML),
        "--override=" + write(directory.resolve("override.yaml"), ClusterSettings.OVERRIDES),
        "-Dexecution.checkpointing.interval=1s",
        "-Denv.java.opts.all=-XX:TieredStopAtLevel=1",
        // Caches that hold classes softly would look like a leak.
        "-Denv.java.opts.taskmanager=-XX:SoftRefLRUPolicyMSPerMB=0");
    rest = new RestApi(gale.status().path("dashboard").asText(), new Configuration());
    Path clientSettings = gale.galeDir().resolve("cluster/client.yaml");
    System.setProperty("storm.conf.file", clientSettings.toString());
    clientConf = Utils.readStormConfig();
  }

  private static Path write(Path file, Map<String, Object> settings) throws IOException {
    return Files.writeString(file, JSONValue.toJSONString(settings));
  }

  public GaleCommand gale() {
    return gale;
  }

  public void kill(String name) throws IOException {
    kill(gale.pids().get(name));
  }

  public void killTaskManagerOf(long worker) throws IOException {
    Collection<Long> daemons = gale.pids().values();
    kill(
        Stream.iterate(ProcessHandle.of(worker).orElseThrow(), p -> p.parent().orElseThrow())
            .map(ProcessHandle::pid)
            .filter(daemons::contains)
            .findFirst()
            .orElseThrow());
  }

  /** Sends SIGKILL to one of the cluster's processes, and returns once the cluster is whole. */
  private void kill(long pid) throws IOException {
    assertThat(gale.pids()).containsValue(pid);
    ProcessHandle process = ProcessHandle.of(pid).orElseThrow();
    process.destroyForcibly();
    process.onExit().join();
    eventually(() -> assertThat(gale.status().path("state").asText()).isEqualTo("running"));
  }

  @Override
  public void killJobManager() throws Exception {
    kill("jobmanager");
  }

  @Override
  public RestApi rest() {
    return rest;
  }

  /** A Thrift connection is for one thread and one server, so each call gets its own. */
  @Override
  public Nimbus.Iface nimbus() {
    return (Nimbus.Iface)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {Nimbus.Iface.class},
            (proxy, method, args) -> {
              try (NimbusClient client = NimbusClient.Builder.withConf(clientConf).build()) {
                return method.invoke(client.getClient(), args);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }

  @Override
  public int defaultWorkers() {
    return 2;
  }

  @Override
  public void close() throws IOException {
    gale.succeed("cluster", "stop");
  }
}
