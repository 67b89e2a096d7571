package dev.gale.faults.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.acme.audit.Audited;
import dev.gale.support.Build;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.storm.utils.NimbusClient;
import org.apache.storm.utils.Utils;

/** A {@code gale cluster}, steered through {@code bin/gale}. Close it even if its start throws. */
public final class OnGale implements Cluster, AutoCloseable {
  public static final String JOB_MANAGER = "jobmanager";
  public static final String SERVER = "server";
  public static final String ZOOKEEPER = "zookeeper";
  public static final List<String> TASK_MANAGERS = List.of("taskmanager-1", "taskmanager-2");

  private final Path folder;
  private final CheckpointDirectory checkpoints;
  private final AtomicInteger commands = new AtomicInteger();

  /** {@code printed} is its output and its errors. */
  public record Result(int status, String printed) {}

  public OnGale(Path folder) throws IOException {
    this.folder = folder;
    Files.createDirectories(folder.resolve("commands"));
    checkpoints = CheckpointDirectory.in(folder);
  }

  public void start(int slotsEach) throws Exception {
    expect(
        0,
        "cluster",
        "start",
        "--taskmanagers=" + TASK_MANAGERS.size(),
        "-Dtaskmanager.numberOfTaskSlots=" + slotsEach,
        "--port=0",
        "--flink-port=0",
        "-Dexecution.checkpointing.dir=file:" + checkpoints.path(),
        "-Denv.java.opts.all=" + Build.QUICK_START);
  }

  public CheckpointDirectory checkpoints() {
    return checkpoints;
  }

  @Override
  public void submit(Audited topology) throws Exception {
    submit(topology.commandLine());
  }

  /** Takes a main class of the suite's jar, and its arguments. */
  public void submit(List<String> main) throws Exception {
    expect(0, withMain(main, "jar"));
  }

  public Path logs() {
    return folder.resolve("gale/cluster/logs");
  }

  public Result upgrade(Audited topology) throws Exception {
    return run(withMain(topology.commandLine(), "upgrade", topology.name()));
  }

  @Override
  public NimbusClient connect() {
    Map<String, Object> conf = new HashMap<>(Utils.readDefaultConfig());
    conf.putAll(
        Utils.findAndReadConfigFile(folder.resolve("gale/cluster/client.yaml").toString(), true));
    return NimbusClient.Builder.withConf(conf).build();
  }

  @Override
  public void killMaster() throws Exception {
    daemon(JOB_MANAGER).kill();
  }

  /** Its TaskManager. */
  @Override
  public long senderFor(long worker) {
    return ClusterProcess.of(worker).ancestors().stream()
        .filter(process -> process.info().command().orElse("").endsWith("java"))
        .findFirst()
        .orElseThrow()
        .pid();
  }

  @Override
  public boolean isWhole() throws Exception {
    return run("cluster", "status").status() == 0;
  }

  public ClusterProcess daemon(String name) throws IOException {
    String pid = Files.readString(folder.resolve("gale/cluster/pids").resolve(name));
    return ClusterProcess.of(Long.parseLong(pid.strip()));
  }

  /** Returns all that it printed. */
  public String expect(int status, String... arguments) throws IOException, InterruptedException {
    Result result = run(arguments);
    assertThat(result.status()).as(result.printed()).isEqualTo(status);
    return result.printed();
  }

  private Result run(String... arguments) throws IOException, InterruptedException {
    Path output = folder.resolve("commands/" + commands.incrementAndGet() + "-" + arguments[0]);
    ProcessBuilder gale =
        new ProcessBuilder(
            Stream.concat(Stream.of(Build.CHECKOUT.galeCommand().toString()), Stream.of(arguments))
                .toList());
    gale.environment().put("GALE_DIR", folder.resolve("gale").toString());
    gale.environment().put("GALE_JAVA_OPTS", Build.QUICK_START);
    gale.environment().remove("STORM_CONF_DIR");
    gale.environment().put("HOME", folder.toString()); // Away from ~/.storm.
    Process process = gale.redirectErrorStream(true).redirectOutput(output.toFile()).start();
    try {
      assertThat(process.waitFor(Build.DEADLINE.toSeconds(), TimeUnit.SECONDS))
          .as(output + " ends")
          .isTrue();
    } finally {
      process.destroyForcibly();
    }
    return new Result(process.exitValue(), Files.readString(output));
  }

  private static String[] withMain(List<String> main, String... command) {
    return Stream.of(List.of(command), List.of(Build.jar("audited").toString()), main)
        .flatMap(List::stream)
        .toArray(String[]::new);
  }

  @Override
  public void close() throws IOException, InterruptedException {
    expect(0, "cluster", "stop");
  }
}
