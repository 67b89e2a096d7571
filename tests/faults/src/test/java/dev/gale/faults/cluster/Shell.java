package dev.gale.faults.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Runs the system's tools. */
final class Shell {
  private Shell() {}

  /** Returns what the script printed, or throws with that. It finds the arguments from $1 on. */
  static String run(String script, String... arguments) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of("bash", "-ec", script, "bash"));
    command.addAll(List.of(arguments));
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException("'%s' failed: %s".formatted(script.strip(), printed));
    }
    return printed;
  }
}
