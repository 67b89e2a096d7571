package dev.gale.process.parent;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gale.guard.MaskedLogs;
import dev.gale.guard.SecretText;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.regex.Pattern;

/**
 * A worker's log, and the file for what its JVM prints past Java's streams. Both lie beside the
 * TaskManager's log, where Flink serves them and YARN collects them. Storm's {@code
 * workers-artifacts} folder links to the log.
 */
public final class WorkerLog {
  static final String ARTIFACTS = "workers-artifacts";
  static final String PID_FILE = "worker.pid";

  private static final long MAX_OUTPUT_BYTES = 10 << 20;
  private static final int TAIL_BYTES = 4096;

  /** Its paths are relative, since Log4j would take some characters of a folder for syntax. */
  private static final String CONFIG =
      """
      # Spouts and bolts still log while their JVM shuts down.
      shutdownHook = disable
      property.pattern = %%d %%-5p [%%t] %%c: %%m%%n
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
  private long outputStart;

  WorkerLog(Path folder, String topologyId, int port) throws IOException {
    this.folder = folder;
    stem = stemOf(topologyId, Integer.toString(port));
    artifacts = folder.resolve(ARTIFACTS).resolve(topologyId).resolve(Integer.toString(port));
    Files.createDirectories(artifacts);
    // A crash report has the JVM's flags and environment.
    Files.setPosixFilePermissions(artifacts, PosixFilePermissions.fromString("rwx------"));
    // Until the worker has one, so that nobody takes the folder for a dead worker's.
    recordPid(ProcessHandle.current().pid());
    Path link = artifacts.resolve("worker.log");
    Files.deleteIfExists(link);
    Files.createSymbolicLink(link, artifacts.relativize(folder.resolve(stem + ".log")));
    outputStart = output().toFile().length();
  }

  /** Matches the names of the present files of a topology's workers. */
  public static Pattern namesOf(String topologyId) {
    return Pattern.compile(stemOf(topologyId, "\\d+") + "\\.(log|out)");
  }

  /** A name may have any characters, and these mean nothing to Log4j, a URL or a pattern. */
  static String stemOf(String topologyId, String port) {
    String plain = topologyId.replaceAll("[^A-Za-z0-9_-]", "_");
    String unique =
        plain.equals(topologyId) ? "" : "-" + Integer.toHexString(topologyId.hashCode());
    return plain + unique + "-worker-" + port;
  }

  Path artifacts() {
    return artifacts;
  }

  Path output() {
    return folder.resolve(stem + ".out");
  }

  void recordPid(long pid) throws IOException {
    Files.writeString(artifacts.resolve(PID_FILE), pid + "\n");
  }

  /** Writes Log4j's config into {@code own}, a folder in the worker's working directory. */
  Path writeConfig(Path own, boolean alsoToParent) throws IOException {
    Files.createSymbolicLink(own.resolve("logs"), folder);
    String config =
        CONFIG.formatted(own.getFileName() + "/logs/" + stem + ".log")
            + (alsoToParent ? CONSOLE_CONFIG.formatted(ProcessGroup.PARENTS_OUTPUT) : "");
    return Files.writeString(
        own.resolve("log4j2.properties"), MaskedLogs.masking(config), ISO_8859_1);
  }

  /** The JVM only appends to its output, so that is emptied where it is. */
  void limitOutput() throws IOException {
    if (output().toFile().length() > MAX_OUTPUT_BYTES) {
      Files.writeString(output(), "(Gale emptied this file, which had grown too large.)\n");
      outputStart = 0;
    }
  }

  /** The end of what this JVM has printed. */
  String lastOutput() {
    try (RandomAccessFile file = new RandomAccessFile(output().toFile(), "r")) {
      file.seek(Math.max(outputStart, file.length() - TAIL_BYTES));
      byte[] tail = new byte[TAIL_BYTES];
      return SecretText.masked(new String(tail, 0, Math.max(0, file.read(tail)), UTF_8).strip());
    } catch (IOException e) {
      return "(Its output cannot be read: " + e.getMessage() + ")";
    }
  }
}
