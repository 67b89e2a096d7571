package dev.gale.bench.engine.storm;

import dev.gale.bench.engine.Checkout;
import dev.gale.bench.engine.Cluster;
import dev.gale.bench.engine.Contender;
import dev.gale.bench.engine.Submission;
import dev.gale.bench.process.Await;
import dev.gale.bench.process.BenchmarkException;
import dev.gale.bench.process.ChildProcess;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.storm.Config;
import org.apache.storm.DaemonConfig;
import org.apache.storm.daemon.nimbus.Nimbus;
import org.apache.storm.daemon.supervisor.Supervisor;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.NimbusClient;
import org.apache.storm.utils.NimbusLeaderNotFoundException;
import org.apache.storm.utils.Utils;

/** A real Storm cluster: ZooKeeper, Nimbus, a supervisor and its workers, each a process. */
public final class StormCluster implements Cluster {
  private static final Duration LIMIT = Duration.ofMinutes(2);

  /** One main may submit a whole fleet. */
  private static final Duration SUBMIT_LIMIT = Duration.ofMinutes(15);

  /** These only shorten the wait between topologies. */
  private static final Map<String, Object> QUICK_TURNS =
      Map.of(
          DaemonConfig.NIMBUS_MONITOR_FREQ_SECS, 1,
          DaemonConfig.SUPERVISOR_MONITOR_FREQUENCY_SECS, 1,
          Config.SUPERVISOR_WORKER_SHUTDOWN_SLEEP_SECS, 1);

  private static final String NIMBUS = "nimbus";
  private static final String SUPERVISOR = "supervisor";
  private static final String ZOOKEEPER_MAIN =
      StormInstallation.ZOOKEEPER_PACKAGE + ".server.ZooKeeperServerMain";

  private final StormHome home;

  /** By name, in the order in which they started. */
  private final Map<String, ChildProcess> daemons = new LinkedHashMap<>();

  private StormCluster(StormHome home) {
    this.home = home;
  }

  /** Returns once the cluster can run a topology of up to two workers. */
  public static StormCluster start(Checkout checkout, List<String> workerOptions, Path directory)
      throws IOException, InterruptedException {
    return start(checkout, workerOptions, 2, directory);
  }

  public static StormCluster start(
      Checkout checkout, List<String> workerOptions, int slots, Path directory)
      throws IOException, InterruptedException {
    return start(StormHome.layOut(checkout, workerOptions, slots, QUICK_TURNS, directory));
  }

  /** A cluster with this many slots, whose workers get these flags after Storm's usual ones. */
  public static StormCluster startOnDefaults(
      Checkout checkout, List<String> javaOptions, int slots, Path directory)
      throws IOException, InterruptedException {
    String usual = String.valueOf(Utils.readDefaultConfig().get(Config.WORKER_CHILDOPTS));
    List<String> workerOptions = new ArrayList<>(List.of(usual.split(" +", -1)));
    workerOptions.addAll(javaOptions);
    return start(StormHome.layOut(checkout, workerOptions, slots, Map.of(), directory));
  }

  private static StormCluster start(StormHome home) throws IOException, InterruptedException {
    StormCluster cluster = new StormCluster(home);
    try {
      cluster.startDaemons();
      return cluster;
    } catch (IOException | InterruptedException | RuntimeException e) {
      cluster.close();
      throw e;
    }
  }

  public int nimbusPort() {
    return home.nimbusPort();
  }

  public int zooKeeperPort() {
    return home.zooKeeperPort();
  }

  @Override
  public List<Contender> contenders() {
    return List.of(Contender.STORM_DEFAULT, Contender.STORM_TUNED);
  }

  @Override
  public Map<Long, String> daemons() {
    return daemons.entrySet().stream()
        .collect(Collectors.toMap(daemon -> daemon.getValue().pid(), Map.Entry::getKey));
  }

  @Override
  public RunningTopology submit(Submission submission, Map<String, Object> settings, Path directory)
      throws IOException, InterruptedException {
    List<String> arguments = new ArrayList<>();
    arguments.add("-Dstorm.jar=" + submission.jar());
    arguments.add(
        settings.entrySet().stream()
            .map(
                setting ->
                    setting.getKey() + "=" + Utils.urlEncodeUtf8(setting.getValue().toString()))
            .collect(Collectors.joining(",", "-Dstorm.options=", "")));
    arguments.addAll(submission.commandLine());
    ProcessBuilder client = home.java("client", List.of(submission.jar()), arguments);
    try (ChildProcess process = ChildProcess.start("storm-client", client, directory)) {
      process.awaitSuccess(SUBMIT_LIMIT);
    }
    return new RunningTopology() {
      @Override
      public void requireAlive() {
        daemons.values().forEach(ChildProcess::requireAlive);
      }

      @Override
      public void kill() throws IOException, InterruptedException {
        killTopologies(submission.topologyNames());
      }
    };
  }

  @Override
  public void close() {
    List<ChildProcess> lastFirst = new ArrayList<>(daemons.values());
    Collections.reverse(lastFirst);
    lastFirst.forEach(ChildProcess::close);
  }

  /** Unless it runs already. */
  public void startDrpc() throws IOException, InterruptedException {
    if (daemons.containsKey(StormDrpc.NAME)) {
      return;
    }
    ProcessBuilder java =
        home.java(StormDrpc.NAME, List.of(home.harnessJar()), List.of(StormDrpc.class.getName()));
    daemons.put(StormDrpc.NAME, ChildProcess.start(StormDrpc.NAME, java, home.directory()));
    await("the DRPC daemon to listen", () -> listens(home.drpcPort()));
  }

  private ChildProcess daemon(String name) {
    return Objects.requireNonNull(daemons.get(name));
  }

  private void startDaemons() throws IOException, InterruptedException {
    startDaemon(
        "zookeeper",
        "-Dzookeeper.admin.enableServer=false",
        ZOOKEEPER_MAIN,
        Integer.toString(home.zooKeeperPort()),
        home.directory().resolve("zookeeper").toString());
    await("ZooKeeper to listen", () -> listens(home.zooKeeperPort()));
    startDaemon(NIMBUS, Nimbus.class.getName());
    startDaemon(SUPERVISOR, Supervisor.class.getName());
    await("Nimbus to listen", () -> listens(home.nimbusPort()));
    await("the supervisor to join", this::hasSupervisor);
  }

  private void startDaemon(String name, String... arguments) throws IOException {
    ProcessBuilder java = home.java(name, List.of(), List.of(arguments));
    daemons.put(name, ChildProcess.start(name, java, home.directory()));
  }

  private void killTopologies(List<String> names) throws IOException, InterruptedException {
    KillOptions atOnce = new KillOptions();
    atOnce.set_wait_secs(0);
    try (NimbusClient nimbus = connect()) {
      for (String name : names) {
        nimbus.getClient().killTopologyWithOpts(name, atOnce);
      }
    } catch (TException | NimbusLeaderNotFoundException e) {
      throw new BenchmarkException("Nimbus did not kill " + names, e);
    }
    ChildProcess supervisor = daemon(SUPERVISOR);
    await("Storm's workers to exit", () -> supervisor.descendants().isEmpty());
  }

  private boolean hasSupervisor() {
    try (NimbusClient nimbus = connect()) {
      return nimbus.getClient().getClusterInfo().get_supervisors_size() > 0;
    } catch (TException | NimbusLeaderNotFoundException stillStarting) {
      return false;
    }
  }

  public NimbusClient connect() {
    return NimbusClient.Builder.withConf(home.clientSettings()).build();
  }

  private void await(String what, Await.Condition condition)
      throws IOException, InterruptedException {
    Await.until(
        what,
        LIMIT,
        () -> {
          daemons.values().forEach(ChildProcess::requireAlive);
          return condition.holds();
        });
  }

  private static boolean listens(int port) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return socket.isConnected();
    } catch (ConnectException notYet) {
      return false;
    }
  }
}
