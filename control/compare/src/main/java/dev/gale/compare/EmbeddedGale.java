package dev.gale.compare;

import dev.gale.bridge.StormVersion;
import dev.gale.bridge.client.Comparer.Request;
import dev.gale.bridge.client.Comparer.Tools;
import dev.gale.compare.replay.TrialMain;
import dev.gale.config.GaleKeys;
import dev.gale.fleet.storm.GaleSubmission;
import dev.gale.fleet.storm.SavedTopology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.shade.org.yaml.snakeyaml.Yaml;

/** {@code gale local}, with a folder of its own and none of this user's settings. */
record EmbeddedGale(
    StormVersion version,
    List<Path> jars,
    Map<String, Object> overrides,
    Request request,
    Tools tools)
    implements Engine {
  @Override
  public ProcessBuilder command(Path folder) throws IOException {
    Path stormYaml = Files.writeString(folder.resolve("storm.yaml"), "ui.port: 0\n");
    List<String> command =
        new ArrayList<>(
            List.of(request.gale(), "local", jars.get(0).toString(), TrialMain.class.getName()));
    Stream.concat(jars.stream().skip(1), tools.ownJars().stream())
        .forEach(jar -> command.addAll(List.of("--jars", jar.toString())));
    command.addAll(
        List.of("--storm-version", version.toString(), "--config", stormYaml.toString()));
    if (!overrides.isEmpty()) {
      Path file = Files.writeString(folder.resolve("overrides.yaml"), new Yaml().dump(overrides));
      command.addAll(List.of("--override", file.toString()));
    }
    command.addAll(List.of("--", folder.toString()));
    ProcessBuilder gale = new ProcessBuilder(command);
    gale.environment().put("GALE_DIR", request.folder().resolve("gale").toString());
    gale.environment().remove("GALE_JAVA_OPTS"); // Storm would not get them.
    return gale;
  }

  @Override
  public StormTopology topologyOf(SavedTopology saved) {
    return new GaleSubmission(saved).topology();
  }

  @Override
  public Map<String, Object> confOf(SavedTopology saved) {
    Map<String, Object> conf = new GaleSubmission(saved).conf();
    conf.remove(GaleKeys.TOPOLOGY_ID);
    return conf;
  }

  @Override
  public String toString() {
    return "Gale";
  }
}
