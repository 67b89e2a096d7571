package dev.gale.runtime.shell;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/**
 * A sleeping {@code sh} that ends what the JVM cannot: processes whose parent has died, and all of
 * them once the JVM itself is killed. It knows them by a mark in the environment that they inherit,
 * which only Linux shows.
 */
final class Reaper {
  private static final String MARK_VARIABLE = "GALE_SHELL_MARK";
  private static final String SH = "/bin/sh";
  private static final int SWEEP_SECONDS = 5;

  /** A line on stdin says that the children have had their SIGTERM; its end, that the JVM died. */
  private static final String SCRIPT =
      """
      trap '' HUP INT TERM
      mark=$1
      marked() { grep -lsF "$mark" /proc/[0-9]*/environ | cut -d/ -f3; }
      read -r line || { kill -TERM $(marked); sleep 1; }
      for round in 1 2 3 4 5; do
        pids=$(marked)
        [ -n "$pids" ] || break
        kill -KILL $pids
      done
      """;

  /** Keeps a terminal's Ctrl-C from the children, which must live while their tuples drain. */
  private static final List<String> OWN_SESSION =
      Stream.of("/usr/bin/setsid", "/bin/setsid")
          .filter(program -> Files.isExecutable(Path.of(program)))
          .limit(1)
          .toList();

  private final String mark;
  private final Process process;

  private Reaper(String mark, Process process) {
    this.mark = mark;
    this.process = process;
  }

  static boolean isSupported() {
    return Files.exists(Path.of("/proc/self/environ")) && Files.isExecutable(Path.of(SH));
  }

  static Reaper start() {
    String mark = UUID.randomUUID().toString();
    List<String> command = new ArrayList<>(OWN_SESSION);
    command.addAll(List.of(SH, "-c", SCRIPT, "gale-reaper", mark));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(new File("/"))
            .redirectOutput(Redirect.DISCARD)
            .redirectError(Redirect.DISCARD);
    try {
      return new Reaper(mark, builder.start());
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot start the process that ends a shell's children", e);
    }
  }

  void watch(Shell shell, File codeDir) {
    shell.addToEnvironment(MARK_VARIABLE, mark);
    // Through setsid, a program that is missing would look like a child that died.
    if (shell.findsProgram(codeDir)) {
      shell.launchThrough(OWN_SESSION);
    }
  }

  /** Kills all marked processes, and ends. */
  void sweep() {
    try {
      try (OutputStream stdin = process.getOutputStream()) {
        stdin.write('\n');
      }
      process.waitFor(SWEEP_SECONDS, TimeUnit.SECONDS);
    } catch (IOException e) {
      LoggerFactory.getLogger(Reaper.class)
          .warn("Process {} is gone, so what a shell's child started may run on", process.pid(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
