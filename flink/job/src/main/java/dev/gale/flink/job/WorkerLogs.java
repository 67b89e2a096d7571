package dev.gale.flink.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.gale.bridge.Deployment;
import dev.gale.flink.rest.RestApi;
import java.net.URLEncoder;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.flink.api.common.JobID;

/** Picks one topology's entries out of the logs of TaskManagers, by the names of its threads. */
final class WorkerLogs {
  /** An entry starts with its time, or is JSON. Other lines continue the entry above. */
  private static final Pattern ENTRY = Pattern.compile("\\[?\\d\\d[\\d:./-]{6}|\\{\"");

  private final Pattern ownThread;

  WorkerLogs(Deployment deployment) {
    String components =
        deployment.vertices().stream()
            .map(vertex -> "|" + Pattern.quote(vertex.component()))
            .collect(joining());
    ownThread =
        Pattern.compile(
            "[\\[\"]%s-(worker-\\d+-|(__\\S+%s)\\[\\d)"
                .formatted(Pattern.quote(deployment.name()), components));
  }

  void read(RestApi flink, JobID job, Consumer<String> lines) {
    for (String taskManager : hostsOf(flink, job)) {
      flink.readLines(
          "/taskmanagers/" + URLEncoder.encode(taskManager, UTF_8) + "/log", filter(lines));
    }
  }

  /** Takes the lines of one log, in order. */
  Consumer<String> filter(Consumer<String> ownLines) {
    return new Consumer<>() {
      private boolean isOwn;

      @Override
      public void accept(String line) {
        isOwn = ownThread.matcher(line).find() || (isOwn && !ENTRY.matcher(line).lookingAt());
        if (isOwn) {
          ownLines.accept(line);
        }
      }
    };
  }

  /** The live TaskManagers that run a worker now, or where one has failed. */
  private static Set<String> hostsOf(RestApi flink, JobID job) {
    String path = "/jobs/" + job;
    String vertex = flink.get(path).at("/vertices/0/id").asText();
    Set<String> hosts = new TreeSet<>();
    hosts.addAll(flink.get(path + "/vertices/" + vertex).findValuesAsText("taskmanager-id"));
    hosts.addAll(flink.get(path + "/exceptions").findValuesAsText("taskManagerId"));
    hosts.retainAll(flink.get("/taskmanagers").findValuesAsText("id"));
    return hosts;
  }
}
