package dev.gale.flink.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gale.bridge.Deployment;
import dev.gale.bridge.cluster.Machine;
import dev.gale.flink.rest.RestApi;
import dev.gale.flink.rest.TaskManagers;
import dev.gale.process.parent.WorkerLog;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.flink.api.common.JobID;

/** Reads the logs of a topology's workers, which Flink serves with those of their TaskManagers. */
final class WorkerLogs {
  private WorkerLogs() {}

  static void read(RestApi flink, JobID job, Deployment deployment, Consumer<String> lines) {
    Pattern own = WorkerLog.namesOf(deployment.id());
    List<String> sharedLogs = new ArrayList<>();
    Set<String> hosting = taskManagersOf(flink, job);
    // The TaskManagers of one machine share a folder for logs.
    Map<String, String> pathByFile = new TreeMap<>();
    for (Machine taskManager : TaskManagers.of(flink)) {
      if (hosting.contains(taskManager.id())) {
        String root = "/taskmanagers/" + URLEncoder.encode(taskManager.id(), UTF_8);
        sharedLogs.add(root + "/log");
        String logs = root + "/logs";
        for (var file : flink.get(logs).path("logs")) {
          String name = file.path("name").asText();
          if (own.matcher(name).matches() && file.path("size").asLong() > 0) {
            pathByFile.putIfAbsent(taskManager.host() + " " + name, logs + "/" + name);
          }
        }
      }
    }
    if (pathByFile.isEmpty()) {
      ThreadLogs threads = new ThreadLogs(deployment);
      sharedLogs.forEach(path -> flink.readLines(path, threads.filter(lines)));
    }
    pathByFile.values().forEach(path -> flink.readLines(path, lines));
  }

  /** Those that run a worker now, or where one has failed. */
  private static Set<String> taskManagersOf(RestApi flink, JobID job) {
    String path = "/jobs/" + job;
    String vertex = flink.get(path).at("/vertices/0/id").asText();
    Set<String> ids = new HashSet<>();
    ids.addAll(flink.get(path + "/vertices/" + vertex).findValuesAsText("taskmanager-id"));
    ids.addAll(flink.get(path + "/exceptions").findValuesAsText("taskManagerId"));
    return ids;
  }
}
