package dev.gale.bench.study;

import dev.gale.bench.engine.GaleCluster;
import dev.gale.bench.engine.Submission;
import dev.gale.bench.topology.Case;
import dev.gale.bench.topology.Setting;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.storm.utils.Utils;

/** Submits the same jar with the advice, untouched, as its {@code --override} file. */
record Advised(GaleCluster cluster, Path advice) implements Variant {
  @Override
  public RunningTopology submit(Submission submission, Map<String, Object> settings, Path directory)
      throws IOException, InterruptedException {
    List<String> line = new ArrayList<>(submission.commandLine());
    line.addAll(List.of("--override", advice.toString()));
    return cluster.submit(
        new Submission(submission.jar(), line, submission.topologyNames()), settings, directory);
  }

  @Override
  public int addedTasks(Case benchmarkCase) {
    int added = 0;
    if (Utils.readYamlFile(advice.toString()) instanceof Map<?, ?> settings
        && settings.get("gale.components") instanceof Map<?, ?> components) {
      for (Map.Entry<?, ?> component : components.entrySet()) {
        if (((Map<?, ?>) component.getValue()).get("executors") instanceof Integer executors) {
          var common =
              Utils.getComponentCommon(
                  benchmarkCase.topology(Setting.ANY), (String) component.getKey());
          added += Math.max(0, executors - common.get_parallelism_hint());
        }
      }
    }
    return added;
  }
}
