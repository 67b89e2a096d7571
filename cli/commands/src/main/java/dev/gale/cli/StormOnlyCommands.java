package dev.gale.cli;

import java.util.Optional;

/** What to use in place of the {@code storm} commands that Gale has no counterpart of. */
final class StormOnlyCommands {
  private StormOnlyCommands() {}

  static Optional<String> about(String command) {
    String instead =
        switch (command) {
          case "nimbus" ->
              "Run 'gale server' in front of a Flink, or 'gale cluster start' for both.";
          case "supervisor", "kill_workers", "node-health-check" ->
              "Flink's TaskManagers start the workers, and Flink, YARN or Kubernetes looks after those."
                  + " 'gale cluster start' runs some on this machine.";
          case "ui" ->
              "'gale server', 'gale cluster start' and embedded runs serve the dashboard and the REST API.";
          case "logviewer" -> "Use 'gale logs NAME'.";
          case "pacemaker", "heartbeats" -> "Flink has its own heartbeats, so nothing is needed.";
          case "admin" -> "Flink is the record of what runs: see 'gale list' and Flink's web UI.";
          case "dev-zookeeper" ->
              "Embedded runs and 'gale cluster start' bring their own. For other targets, set"
                  + " storm.zookeeper.servers.";
          case "repl", "sql" -> "Build a topology jar, and submit it with 'gale jar'.";
          case "server_classpath" -> "'gale classpath' prints what topologies run on.";
          default -> null;
        };
    return Optional.ofNullable(instead).map(text -> "Gale has no '" + command + "'. " + text);
  }
}
