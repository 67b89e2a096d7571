package dev.gale.process.parent;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * A command and all that it starts. They end together: when the command does, when this is killed,
 * or when the TaskManager dies.
 */
final class ProcessGroup {
  /** Where the command can write to the TaskManager's own standard output. */
  static final String PARENTS_OUTPUT = "/dev/fd/3";

  /**
   * Job control gives the command a process group. The guard waits for the end of its input, a pipe
   * from this JVM, and has a group of its own so that it outlives a kill of the TaskManager's. Then
   * job control goes off, or the wait would take a command that is only stopped for ended.
   */
  private static final String SCRIPT =
      """
      output=$1; shift
      set -m
      "$@" 3>&1 </dev/null >>"$output" 2>&1 &
      group=$!
      { unset TMOUT; read -r _; kill -KILL -- -$group; } <&0 >/dev/null &
      guard=$!
      set +m
      wait $group
      status=$?
      kill -KILL -- -$group $guard
      exit $status
      """;

  /** The status after SIGKILL. */
  static final int KILLED = 128 + 9;

  private static final int EXIT_WAIT_SECONDS = 10;

  private final Process shell;

  /** Starts the command, whose environment is this JVM's with {@code variables} on top. */
  ProcessGroup(List<String> command, Path directory, Map<String, String> variables, Path output)
      throws IOException {
    // With -p, the shell takes no options, functions or start-up file from the environment.
    List<String> line =
        new ArrayList<>(List.of("bash", "-p", "-c", SCRIPT, "gale", output.toString()));
    line.addAll(command);
    ProcessBuilder builder =
        new ProcessBuilder(line)
            .directory(directory.toFile())
            .redirectOutput(ProcessBuilder.Redirect.INHERIT)
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    // They may name an agent whose port is taken. JvmCommand passes on the flags that suit.
    JvmFlags.VARIABLES.forEach(builder.environment()::remove);
    builder.environment().putAll(variables);
    shell = builder.start();
  }

  boolean isAlive() {
    return shell.isAlive();
  }

  /**
   * Gives a command that is ending a moment to do so. Returns its status, as {@link #kill} does.
   */
  int killUnlessEnding() {
    shell.onExit().completeOnTimeout(shell, EXIT_WAIT_SECONDS, TimeUnit.SECONDS).join();
    return kill();
  }

  /** Returns the command's status as a shell has it, where 128 and more stand for a signal. */
  int kill() {
    try {
      shell.getOutputStream().close();
    } catch (IOException alreadyGone) {
      // The pipe is closed either way.
    }
    // A process that hangs in the kernel, as on a lost disk, outlasts even this signal.
    shell.onExit().completeOnTimeout(shell, EXIT_WAIT_SECONDS, TimeUnit.SECONDS).join();
    return shell.isAlive() ? KILLED : shell.exitValue();
  }
}
