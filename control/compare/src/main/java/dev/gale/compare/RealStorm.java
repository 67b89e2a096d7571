package dev.gale.compare;

import static java.util.stream.Collectors.joining;

import dev.gale.bridge.StormVersion;
import dev.gale.bridge.client.Comparer;
import dev.gale.bridge.client.Comparer.Request;
import dev.gale.bridge.client.Comparer.Tools;
import dev.gale.compare.replay.BuilderStandIn;
import dev.gale.compare.replay.LocalClusterStandIn;
import dev.gale.compare.replay.Submitted;
import dev.gale.compare.replay.SubmitterStandIn;
import dev.gale.compare.replay.TrialMain;
import dev.gale.config.StormKeys;
import dev.gale.fleet.storm.SavedTopology;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.LocalCluster;
import org.apache.storm.StormSubmitter;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.shade.org.yaml.snakeyaml.Yaml;
import org.apache.storm.utils.Utils;

/** The jars of the Storm that a topology was built for, on this Java. */
final class RealStorm implements Engine {
  private final StormVersion version;
  private final Comparer.Storm storm;
  private final List<Path> jars;
  private final Request request;
  private final Tools tools;

  RealStorm(StormVersion version, List<Path> jars, Request request, Tools tools)
      throws IOException {
    this.version = version;
    this.jars = jars;
    this.request = request;
    this.tools = tools;
    storm = tools.realStorm(version);
  }

  Submitted runMain(Comparer.Program program) throws IOException {
    Path folder = Files.createDirectory(request.folder().resolve("main"));
    Path file = folder.resolve("submitted");
    Map<String, Object> settings = new HashMap<>(Utils.readStormConfig());
    settings.entrySet().removeAll(Utils.readDefaultConfig().entrySet());
    // A main may kill or change topologies, which must reach no cluster.
    settings.keySet().removeIf(key -> key.matches("(nimbus|gale)\\..*"));
    settings.putAll(Map.of("nimbus.seeds", List.of(), "nimbus.host", ""));
    Map<String, String> renamed =
        Map.of(
            SubmitterStandIn.class.getName(), StormSubmitter.class.getName(),
            LocalClusterStandIn.class.getName(), LocalCluster.class.getName(),
            BuilderStandIn.class.getName(), LocalCluster.Builder.class.getName());
    List<String> command = java(folder, renamed, settings);
    command.add("-Dstorm.jar=" + jars.get(0));
    command.add("-D" + Submitted.FILE + "=" + file);
    if (program.topology() != null) {
      command.add("-D" + Submitted.WANTED + "=" + program.topology());
    }
    command.add(program.mainClass());
    command.addAll(program.args());
    String failure = program.mainClass() + " sent no such topology to StormSubmitter on " + this;
    return new Child(new ProcessBuilder(command), folder).await(file, Submitted.class, failure);
  }

  @Override
  public ProcessBuilder command(Path folder) throws IOException {
    List<String> command =
        java(
            folder,
            Map.of(),
            Map.of(
                "storm.local.hostname",
                "127.0.0.1",
                "storm.local.dir",
                folder.resolve("local").toString(),
                "storm.metricstore.rocksdb.location",
                folder.resolve("metrics").toString(),
                "nimbus.monitor.freq.secs",
                1,
                "supervisor.monitor.frequency.secs",
                1));
    command.addAll(List.of(TrialMain.class.getName(), folder.toString()));
    return new ProcessBuilder(command);
  }

  private List<String> java(Path folder, Map<String, String> renamed, Map<String, Object> settings)
      throws IOException {
    List<Path> classPath = new ArrayList<>(tools.ownJars());
    Path fitted = folder.resolve("replay.jar");
    tools.fit(classPath.set(0, fitted), fitted, version, renamed);
    classPath.addAll(storm.jars());
    classPath.addAll(jars);
    Path stormYaml = Files.writeString(folder.resolve("storm.yaml"), new Yaml().dump(settings));
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(flag -> flag.matches("(--add-opens=|-Dfile.encoding=|-XX:-UsePerfData).*"))
        .forEach(command::add);
    command.addAll(
        List.of(
            "-XX:+UseParallelGC", // As on Gale.
            "-Djava.io.tmpdir=" + folder,
            "-Dstorm.home=" + folder,
            "-Dstorm.conf.file=" + stormYaml,
            "-cp",
            classPath.stream().map(Path::toString).collect(joining(File.pathSeparator))));
    return command;
  }

  @Override
  public StormTopology topologyOf(SavedTopology saved) {
    StormTopology topology = saved.topology().deepCopy();
    topology.unset_dependency_jars();
    topology.unset_dependency_artifacts();
    return topology;
  }

  @Override
  public Map<String, Object> confOf(SavedTopology saved) {
    Map<String, Object> conf = new HashMap<>(saved.clusterConf());
    conf.keySet().removeIf(key -> StormKeys.isStorms(key) && !key.startsWith("topology."));
    conf.putAll(saved.conf());
    return conf;
  }

  @Override
  public String toString() {
    return storm.name();
  }
}
