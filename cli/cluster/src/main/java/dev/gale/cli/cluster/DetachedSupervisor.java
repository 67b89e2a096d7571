package dev.gale.cli.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Starts a supervisor that outlives this command and its terminal. */
record DetachedSupervisor(ClusterDirectory directory) {
  /** Job control gives the supervisor a process group that no Ctrl-C in this terminal reaches. */
  private static final String DETACH =
      "set -m; log=$1; shift; nohup \"$@\" >>\"$log\" 2>&1 </dev/null & echo $!";

  /** It runs on the plan's copy of Gale, or on a new one if the plan does not name its own. */
  void start(ClusterPlan plan) throws IOException {
    Installation jars =
        plan.installation() == null
            ? Installation.copyOwn(directory.lib())
            : new Installation(directory.lib().resolve(plan.installation()));
    List<String> command = new ArrayList<>(List.of("bash", "-c", DETACH, "gale"));
    command.add(directory.console(Processes.SUPERVISOR).toString());
    command.addAll(new DaemonCommands(directory, plan.id(), jars, null).supervisor());
    ProcessBuilder shell =
        new ProcessBuilder(command)
            .directory(directory.root().toFile())
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    shell
        .environment()
        .computeIfPresent(
            "STORM_CONF_DIR",
            (name, folder) ->
                folder.isEmpty() ? folder : Path.of(folder).toAbsolutePath().toString());
    String pid = new String(shell.start().getInputStream().readAllBytes(), UTF_8).strip();
    new Processes(directory, plan).record(Processes.SUPERVISOR, Long.parseLong(pid));
  }
}
