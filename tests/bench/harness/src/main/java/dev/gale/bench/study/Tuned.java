package dev.gale.bench.study;

import static java.util.Objects.requireNonNull;

import dev.gale.bench.engine.GaleCluster;
import dev.gale.bench.engine.Submission;
import dev.gale.bench.probe.ProbeFiles;
import dev.gale.bench.topology.Case;
import dev.gale.bench.topology.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.utils.Utils;

/** Has {@code gale tune} do its best with a topology before the trial measures it. */
final class Tuned implements Variant {
  private final GaleCluster cluster;
  private final StormTopology topology;
  private int addedTasks;

  Tuned(GaleCluster cluster, Case benchmarkCase) {
    this.cluster = cluster;
    topology = benchmarkCase.topology(Setting.ANY);
  }

  @Override
  public RunningTopology submit(Submission submission, Map<String, Object> settings, Path directory)
      throws IOException, InterruptedException {
    RunningTopology running = cluster.submit(submission, settings, directory);
    try {
      Path file = directory.resolve("tuned.yaml");
      List<String> tune =
          new ArrayList<>(List.of("tune", directory.getFileName().toString(), "--yes"));
      tune.addAll(List.of("--seconds=3", "--write-override", file.toString()));
      topology.get_bolts().keySet().forEach(bolt -> tune.add("--allow=" + bolt));
      cluster.run("gale-tune", directory, tune);
      addedTasks = Files.exists(file) ? tasksAddedBy(file) : 0;
      forgetReplacedWorkers(new ProbeFiles(directory.resolve("probe")));
      return running;
    } catch (IOException | InterruptedException | RuntimeException e) {
      running.kill();
      throw e;
    }
  }

  /** Their tasks had other ids, so the present ones have not overwritten all their marks. */
  private static void forgetReplacedWorkers(ProbeFiles files) throws IOException {
    try (Stream<Path> tasks = Files.list(files.startedTasks())) {
      for (Path task : tasks.toList()) {
        if (ProcessHandle.of(files.read(task, Long.class)).isEmpty()) {
          Files.delete(task);
        }
      }
    }
  }

  private int tasksAddedBy(Path file) {
    Map<?, ?> settings = (Map<?, ?>) Utils.readYamlFile(file.toString());
    int added = 0;
    for (var component : ((Map<?, ?>) requireNonNull(settings.get("gale.components"))).entrySet()) {
      String id = component.getKey().toString().replaceFirst("^[^/]*/", "");
      int tasks = (Integer) requireNonNull(((Map<?, ?>) component.getValue()).get("tasks"));
      added += tasks - Utils.getComponentCommon(topology, id).get_parallelism_hint();
    }
    return added;
  }

  @Override
  public int addedTasks(Case benchmarkCase) {
    return addedTasks;
  }
}
