package dev.gale.faults.cluster;

import com.acme.audit.Audited;
import dev.gale.bench.engine.storm.StormInstallation;
import dev.gale.bench.process.ChildProcess;
import dev.gale.support.Build;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.storm.Config;
import org.apache.storm.generated.ClusterSummary;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.NimbusClient;
import org.apache.storm.utils.NimbusLeaderNotFoundException;
import org.apache.storm.utils.Utils;

/**
 * Real Storm on the run's machines, with its default timeouts. Each has ZooKeeper, a Nimbus and a
 * supervisor, which are started again when they end.
 */
public record OnStorm(Path folder, Namespaces namespaces) implements Cluster {
  private static final String ZOOKEEPER = "zookeeper";
  private static final String NIMBUS = "nimbus";

  /** ZooKeeper's, Nimbus's and the supervisor's. */
  private static final List<Integer> PORTS = List.of(2181, 6627, 6628);

  public void start() throws IOException, InterruptedException {
    for (Host host : namespaces.hosts()) {
      Map<String, Object> settings = new HashMap<>(sharedSettings());
      settings.put(Config.STORM_LOCAL_HOSTNAME, host.address());
      settings.put(Config.STORM_LOCAL_DIR, storm(host).directory().resolve("local").toString());
      storm(host).layOut(settings);
      install(
          host,
          ZOOKEEPER,
          StormInstallation.ZOOKEEPER_PACKAGE + ".server.quorum.QuorumPeerMain",
          writeZooKeeperConfig(host).toString());
      install(host, NIMBUS, "org.apache.storm.daemon.nimbus.Nimbus");
      install(host, "supervisor", "org.apache.storm.daemon.supervisor.Supervisor");
      host.powerOn();
    }
    Workload.askUntil("a whole cluster", this::isWhole);
  }

  private Map<String, Object> sharedSettings() {
    List<String> addresses = namespaces.hosts().stream().map(Host::address).toList();
    return Map.of(
        Config.STORM_ZOOKEEPER_SERVERS,
        addresses,
        Config.NIMBUS_SEEDS,
        new ArrayList<>(addresses),
        // Only a Nimbus that has the jar may lead.
        Config.TOPOLOGY_MIN_REPLICATION_COUNT,
        addresses.size(),
        Config.WORKER_CHILDOPTS,
        "-Xmx%HEAP-MEM%m " + Build.QUICK_START);
  }

  /** With the timings of ZooKeeper's sample file. */
  private Path writeZooKeeperConfig(Host host) throws IOException {
    Path data = Files.createDirectory(storm(host).directory().resolve(ZOOKEEPER));
    Files.writeString(data.resolve("myid"), host.number() + "\n");
    List<String> lines =
        new ArrayList<>(
            List.of(
                "dataDir=" + data,
                "clientPort=2181",
                "tickTime=2000",
                "initLimit=10",
                "syncLimit=5",
                "admin.enableServer=false"));
    for (Host each : namespaces.hosts()) {
      lines.add("server.%d=%s:2888:3888".formatted(each.number(), each.address()));
    }
    return Files.write(data.resolve("zoo.cfg"), lines);
  }

  private void install(Host host, String name, String... main) {
    ProcessBuilder daemon = storm(host).java(name, List.of(), List.of(main));
    daemon.command().addAll(0, List.of("bash", "-c", "while :; do \"$@\"; sleep 1; done", name));
    host.install(daemon, storm(host).directory().resolve(name + ".out"));
  }

  private StormInstallation storm(Host host) {
    return new StormInstallation(
        Build.CHECKOUT.stormJars(), folder.resolve(host.name()), List.of());
  }

  @Override
  public void submit(Audited topology) throws IOException, InterruptedException {
    Path jar = Build.jar("audited");
    List<String> arguments = new ArrayList<>(List.of("-Dstorm.jar=" + jar));
    arguments.addAll(topology.commandLine());
    ProcessBuilder client =
        storm(namespaces.hosts().get(0)).java("client", List.of(jar), arguments);
    try (ChildProcess process = ChildProcess.start("storm-client", client, folder)) {
      process.awaitSuccess(Build.DEADLINE);
    }
  }

  @Override
  public NimbusClient connect() {
    Map<String, Object> conf = new HashMap<>(Utils.readDefaultConfig());
    conf.putAll(sharedSettings());
    return NimbusClient.Builder.withConf(conf).build();
  }

  @Override
  public ClusterProcess master() throws IOException, InterruptedException, TException {
    try (NimbusClient nimbus = connect()) {
      return daemon(namespaces.hostAt(nimbus.getClient().getLeader().get_host()), NIMBUS);
    }
  }

  @Override
  public ClusterProcess anyZooKeeper(Random random) throws IOException, InterruptedException {
    return daemon(namespaces.hosts().get(random.nextInt(namespaces.hosts().size())), ZOOKEEPER);
  }

  private static ClusterProcess daemon(Host host, String name)
      throws IOException, InterruptedException {
    return host.processes().stream()
        .filter(process -> process.info().command().orElse("").endsWith("java"))
        .filter(process -> process.info().commandLine().orElse("").contains("=" + name + ".log"))
        .map(ClusterProcess::new)
        .findFirst()
        .orElseThrow();
  }

  @Override
  public boolean isWhole() throws IOException, InterruptedException {
    if (!namespaces.allListenOn(PORTS)) {
      return false;
    }
    try (NimbusClient nimbus = connect()) {
      ClusterSummary cluster = nimbus.getClient().getClusterInfo();
      int machines = namespaces.hosts().size();
      // A restarted Nimbus is named as the leader until its old session ends, but knows no workers.
      return cluster.get_supervisors_size() == machines
          && cluster.get_nimbuses_size() == machines
          && cluster.get_topologies().stream().allMatch(row -> row.get_num_workers() > 0);
    } catch (TException | NimbusLeaderNotFoundException away) {
      return false;
    }
  }
}
