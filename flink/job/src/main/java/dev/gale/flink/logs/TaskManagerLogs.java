package dev.gale.flink.logs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.Deployment;
import dev.gale.bridge.cluster.Machine;
import dev.gale.bridge.logs.LogFile;
import dev.gale.bridge.logs.LogName;
import dev.gale.bridge.logs.LogSource;
import dev.gale.flink.rest.RestApi;
import dev.gale.flink.rest.TaskManagers;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.flink.api.common.JobID;

/** The logs of workers, which Flink serves with those of their TaskManagers. */
public record TaskManagerLogs(RestApi flink) implements LogSource {

  /** Every TaskManager is asked, since Flink forgets where a job has run. */
  @Override
  public List<LogFile> list(Predicate<LogName> isWanted, Consumer<String> warnings) {
    // The TaskManagers of one machine share a folder for logs.
    Map<String, LogFile> files = new HashMap<>();
    for (Machine taskManager : TaskManagers.of(flink)) {
      try {
        for (LogFile file : filesOf(taskManager, isWanted)) {
          files.merge(
              file.host() + " " + file.name(),
              file,
              (one, other) -> one.modifiedMillis() >= other.modifiedMillis() ? one : other);
        }
      } catch (ClusterException e) {
        warnings.accept(
            "Logs on %s may be missing: %s".formatted(taskManager.host(), e.getMessage()));
      }
    }
    return List.copyOf(files.values());
  }

  private List<LogFile> filesOf(Machine taskManager, Predicate<LogName> isWanted) {
    String folder = pathOf(taskManager.id()) + "/logs";
    List<LogFile> files = new ArrayList<>();
    for (var file : flink.get(folder).path("logs")) {
      String name = file.path("name").asText();
      long bytes = file.path("size").asLong();
      LogFile.Content content = () -> new Download(flink, folder + "/" + name, bytes);
      long modified = file.path("mtime").asLong();
      LogName.of(name)
          .filter(isWanted)
          .ifPresent(
              own ->
                  files.add(new LogFile(taskManager.host(), own, bytes, modified, false, content)));
    }
    return files;
  }

  /** The workers of an earlier release are threads, and have no files of their own. */
  public LogSource ofJob(JobID job, Deployment deployment) {
    return (isWanted, warnings) -> {
      List<LogFile> own = list(isWanted, warnings);
      return own.isEmpty() ? sharedLogsOf(job, deployment) : own;
    };
  }

  private List<LogFile> sharedLogsOf(JobID job, Deployment deployment) {
    String vertex = flink.get("/jobs/" + job).at("/vertices/0/id").asText();
    ThreadLogs threads = new ThreadLogs(deployment);
    LogName name = new LogName(LogName.plain(deployment.id()), 0, false, LogName.PRESENT);
    return flink
        .get("/jobs/" + job + "/vertices/" + vertex)
        .findValuesAsText("taskmanager-id")
        .stream()
        .distinct()
        .filter(id -> !id.equals("(unassigned)"))
        .map(id -> threads.ownPartOf(flink.open(pathOf(id) + "/log"), id, name))
        .toList();
  }

  private static String pathOf(String taskManager) {
    return "/taskmanagers/" + URLEncoder.encode(taskManager, UTF_8);
  }
}
