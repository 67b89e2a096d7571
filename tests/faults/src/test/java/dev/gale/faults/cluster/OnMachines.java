package dev.gale.faults.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.gale.support.Build;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;

/** Gale on the run's machines, each of them a master, set up as docs/guides/machines.md says. */
public final class OnMachines extends OnGale {
  /** The JobManager's, the TaskManager's, ZooKeeper's and the server's. */
  private static final List<Integer> PORTS = List.of(6120, 6124, 6181, 6628);

  private final Path folder;
  private final Namespaces namespaces;

  public OnMachines(Path folder, Namespaces namespaces) throws IOException {
    super(folder);
    this.folder = folder;
    this.namespaces = namespaces;
  }

  public void start() throws IOException, InterruptedException {
    List<Host> hosts = namespaces.hosts();
    Files.writeString(
        Files.createDirectory(folder.resolve("conf")).resolve("storm.yaml"),
        "nimbus.seeds: %s\ngale.storage.dir: %s\n"
            .formatted(hosts.stream().map(Host::address).toList(), folder.resolve("shared")));
    for (Host host : hosts) {
      Files.createDirectory(galeDir(host));
    }
    hosts.get(0).powerOn();
    expect(0, "cluster", "init");
    expect(0, "cluster", "add-user", "suite", clientYaml().getParent().toString());
    hosts.get(0).cutPower();
    for (Host host : hosts) {
      List<String> run =
          List.of(
              "cluster",
              "run",
              "-Dexecution.checkpointing.dir=file:" + checkpoints().path(),
              "-Denv.java.opts.taskmanager=" + Build.QUICK_START);
      host.install(on(host, run), folder.resolve(host.name() + ".out"));
      host.powerOn();
    }
    Workload.askUntil("a whole cluster", this::isWhole);
  }

  @Override
  ProcessBuilder command(List<String> arguments) {
    Host first = namespaces.hosts().get(0);
    return first.inside(on(first, arguments));
  }

  private ProcessBuilder on(Host host, List<String> arguments) {
    ProcessBuilder gale = gale(galeDir(host), arguments);
    gale.environment().put("STORM_CONF_DIR", folder.resolve("conf").toString());
    return gale;
  }

  private Path galeDir(Host host) {
    return folder.resolve(host.name());
  }

  @Override
  Path clientYaml() {
    return folder.resolve("user/storm.yaml");
  }

  @Override
  List<Path> galeDirs() {
    return namespaces.hosts().stream().map(this::galeDir).toList();
  }

  @Override
  public ClusterProcess master() throws IOException, InterruptedException {
    return daemon(galeDir(namespaces.hostAt(status().path("leader").asText())), "jobmanager");
  }

  @Override
  public ClusterProcess anyTaskManager(Random random) throws IOException {
    return daemon(anyGaleDir(random), "taskmanager-1");
  }

  /** The ports come first, as a machine's last report may be from before its fault. */
  @Override
  public boolean isWhole() throws IOException, InterruptedException {
    if (!namespaces.allListenOn(PORTS)) {
      return false;
    }
    JsonNode status = status();
    return status.path("state").asText().equals("running")
        && status.at("/load/taskManagers").asInt() == namespaces.hosts().size();
  }

  private JsonNode status() throws IOException, InterruptedException {
    return new ObjectMapper().readTree(run("cluster", "status", "--json").printed());
  }
}
