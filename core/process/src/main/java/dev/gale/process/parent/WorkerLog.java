package dev.gale.process.parent;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gale.bridge.logs.LogLayout;
import dev.gale.bridge.logs.LogName;
import dev.gale.guard.MaskedLogs;
import dev.gale.guard.SecretValues;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import org.slf4j.LoggerFactory;

/**
 * A worker's log, and its {@link JvmOutput}. Both lie beside the TaskManager's log, where Flink
 * serves them and YARN collects them. Storm's {@code workers-artifacts} folder links to the log.
 */
final class WorkerLog {
  static final String ARTIFACTS = "workers-artifacts";
  static final String PID_FILE = "worker.pid";

  /** Above the size at which the worker rolls it over, which one that never starts does not. */
  private static final long MAX_BYTES = 60 << 20;

  /** Its paths are relative, since Log4j would take some characters of a folder for syntax. */
  private static final String CONFIG =
      """
      # Spouts and bolts still log while their JVM shuts down.
      shutdownHook = disable
      property.pattern = %2$s
      rootLogger.level = INFO
      rootLogger.appenderRef.file.ref = file
      appender.file.name = file
      appender.file.type = RollingFile
      appender.file.fileName = %1$s
      appender.file.filePattern = %1$s.%%i
      appender.file.layout.type = PatternLayout
      appender.file.layout.charset = UTF-8
      appender.file.layout.pattern = ${pattern}
      appender.file.size.type = SizeBasedTriggeringPolicy
      appender.file.size.size = 50MB
      appender.file.strategy.type = DefaultRolloverStrategy
      appender.file.strategy.max = 4
      """;

  private static final String CONSOLE_CONFIG =
      """
      rootLogger.appenderRef.console.ref = console
      appender.console.name = console
      appender.console.type = File
      appender.console.fileName = %s
      appender.console.layout.type = PatternLayout
      appender.console.layout.charset = UTF-8
      appender.console.layout.pattern = ${pattern}
      """;

  private final Path folder;
  private final String stem;
  private final Path artifacts;
  private final SecretValues secrets;
  private final JvmOutput output;
  private boolean hasStarted;

  WorkerLog(Path folder, String topologyId, int port, List<String> secrets) throws IOException {
    this.folder = folder;
    this.secrets = SecretValues.NONE.and(secrets);
    stem = LogName.stemOf(topologyId, port);
    output = new JvmOutput(folder.resolve(stem + ".out"), this.secrets);
    artifacts = folder.resolve(ARTIFACTS).resolve(topologyId).resolve(Integer.toString(port));
    Files.createDirectories(artifacts);
    // A crash report has the JVM's flags and environment.
    Files.setPosixFilePermissions(artifacts, PosixFilePermissions.fromString("rwx------"));
    // Until the worker has one, so that nobody takes the folder for a dead worker's.
    writePid(ProcessHandle.current().pid());
    Path link = artifacts.resolve("worker.log");
    Files.deleteIfExists(link);
    Files.createSymbolicLink(link, artifacts.relativize(folder.resolve(stem + ".log")));
  }

  Path artifacts() {
    return artifacts;
  }

  Path output() {
    return output.file();
  }

  void recordPid(long pid) throws IOException {
    writePid(pid);
    hasStarted = true;
  }

  private void writePid(long pid) throws IOException {
    Files.writeString(artifacts.resolve(PID_FILE), pid + "\n");
  }

  /** Writes Log4j's config into {@code own}, a folder in the worker's working directory. */
  Path writeConfig(Path own, boolean alsoToParent) throws IOException {
    Files.createSymbolicLink(own.resolve("logs"), folder);
    String config =
        CONFIG.formatted(own.getFileName() + "/logs/" + stem + ".log", LogLayout.PATTERN)
            + (alsoToParent ? CONSOLE_CONFIG.formatted(ProcessGroup.PARENTS_OUTPUT) : "");
    return Files.writeString(
        own.resolve("log4j2.properties"), MaskedLogs.masking(config), ISO_8859_1);
  }

  /** Call it every second. */
  void limitOutput() throws IOException {
    output.tidy();
  }

  /** The end of what this JVM has printed. */
  String lastOutput() {
    return output.end();
  }

  /** Logs why the JVM has ended, which it cannot do itself. Returns that without secrets. */
  String recordEnd(String cause) {
    String shown = secrets.hideIn(cause);
    Path log = folder.resolve(stem + ".log");
    ZonedDateTime now = ZonedDateTime.now(ZoneId.systemDefault());
    try {
      if (log.toFile().length() < MAX_BYTES) {
        Files.write(
            log,
            LogLayout.error(now, WorkerSupervisor.class, shown).getBytes(UTF_8),
            StandardOpenOption.CREATE,
            StandardOpenOption.APPEND);
      }
    } catch (IOException diskFull) {
      // The topology's errors have it too.
    }
    return shown;
  }

  /** Call it once no process is left. */
  void close() {
    try {
      if (!hasStarted) {
        Files.deleteIfExists(artifacts.resolve(PID_FILE));
      }
      output.tidy();
    } catch (IOException e) {
      LoggerFactory.getLogger(WorkerLog.class).warn("Cannot tidy the files of {}", stem, e);
    }
  }
}
