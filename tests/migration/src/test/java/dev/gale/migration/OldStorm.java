package dev.gale.migration;

import dev.gale.bench.engine.storm.ConfinementAgent;
import dev.gale.bench.engine.storm.StormInstallation;
import dev.gale.bench.process.Await;
import dev.gale.bench.process.ChildProcess;
import dev.gale.bench.process.Ports;
import dev.gale.support.Build;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A Storm before 2.0, from Maven's jars: its client, and perhaps a cluster on loopback. */
final class OldStorm implements AutoCloseable {
  private static final String HOST = "127.0.0.1";

  private final String line;
  private final StormInstallation storm;
  private final int nimbusPort;
  private final List<ChildProcess> daemons = new ArrayList<>();

  /** {@code line} is 0.9, 0.10 or 1.2. */
  OldStorm(String line, int nimbusPort, int zooKeeperPort, Path folder) throws IOException {
    this.line = line;
    this.nimbusPort = nimbusPort;
    List<String> flags = new ArrayList<>(ConfinementAgent.javaOptions(Build.CHECKOUT.harnessJar()));
    // Its Kryo and its Disruptor were written for Java 8.
    Stream.of("java.lang", "java.util", "java.nio", "sun.nio.ch")
        .forEach(name -> flags.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
    storm =
        new StormInstallation(
            Build.CHECKOUT.root().resolve("tests/servers/storm-" + line + "/target/lib"),
            folder,
            flags);
    Map<String, Object> settings = new HashMap<>();
    settings.put("storm.local.hostname", HOST);
    settings.put("storm.local.dir", folder.resolve("local").toString());
    settings.put("storm.zookeeper.servers", List.of(HOST));
    settings.put("storm.zookeeper.port", zooKeeperPort);
    settings.put("storm.zookeeper.root", "/storm-" + folder.getFileName());
    settings.put(
        line.startsWith("0.") ? "nimbus.host" : "nimbus.seeds",
        line.startsWith("0.") ? HOST : List.of(HOST));
    settings.put("nimbus.thrift.port", nimbusPort);
    settings.put("nimbus.monitor.freq.secs", 1);
    settings.put("supervisor.slots.ports", List.of(Ports.free(), Ports.free()));
    settings.put("supervisor.monitor.frequency.secs", 1);
    settings.put("worker.childopts", "-Xmx300m " + Build.QUICK_START);
    settings.put("worker.gc.childopts", String.join(" ", flags));
    storm.layOut(settings);
  }

  void startCluster() throws IOException, InterruptedException {
    boolean isBacktype = line.startsWith("0.");
    start("nimbus", isBacktype ? "backtype.storm.daemon.nimbus" : "org.apache.storm.daemon.nimbus");
    start(
        "supervisor",
        isBacktype
            ? "backtype.storm.daemon.supervisor"
            : "org.apache.storm.daemon.supervisor.Supervisor");
    Await.until("Nimbus to listen", Build.DEADLINE, this::listens);
  }

  private void start(String name, String main) throws IOException {
    daemons.add(
        ChildProcess.start(name, storm.java(name, List.of(), List.of(main)), storm.directory()));
  }

  private boolean listens() throws IOException {
    daemons.forEach(ChildProcess::requireAlive);
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), nimbusPort)) {
      return socket.isConnected();
    } catch (ConnectException notYet) {
      return false;
    }
  }

  /** As {@code storm jar} does. */
  void submit(Path jar, String... main) throws IOException, InterruptedException {
    List<String> arguments = new ArrayList<>(List.of("-Dstorm.jar=" + jar));
    arguments.addAll(List.of(main));
    try (ChildProcess client =
        ChildProcess.start(
            "client", storm.java("client", List.of(jar), arguments), storm.directory())) {
      client.awaitSuccess(Build.DEADLINE);
    }
  }

  @Override
  public void close() {
    daemons.forEach(ChildProcess::close);
  }
}
