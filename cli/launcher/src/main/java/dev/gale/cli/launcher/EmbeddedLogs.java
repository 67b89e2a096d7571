package dev.gale.cli.launcher;

import dev.gale.bridge.logs.LogFolder;
import dev.gale.bridge.logs.LogName;
import dev.gale.bridge.logs.ThreadLog;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.logging.log4j.core.Appender;
import org.apache.logging.log4j.core.Layout;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.appender.AbstractAppender;
import org.apache.logging.log4j.core.appender.RollingFileAppender;
import org.apache.logging.log4j.core.appender.rolling.DefaultRolloverStrategy;
import org.apache.logging.log4j.core.appender.rolling.SizeBasedTriggeringPolicy;
import org.apache.logging.log4j.core.config.Configuration;
import org.apache.logging.log4j.core.config.Property;

/**
 * Gives each worker in this JVM a log of its own, as it would have on a cluster: all that its
 * threads log and print, and the threads that those have started. Thread-safe.
 */
final class EmbeddedLogs extends AbstractAppender {
  /** A test may run topologies by the hundred. A file that was closed is opened when needed. */
  private static final int MAX_OPEN_FILES = 64;

  private final LogFolder folder;
  private final Configuration config;

  /** The one that was used last comes last. */
  private final Map<ThreadLog, Appender> files = new LinkedHashMap<>(16, 0.75f, true);

  private EmbeddedLogs(LogFolder folder, Configuration config, Layout<?> layout) {
    super("workers", null, layout, /* ignoreExceptions= */ true, Property.EMPTY_ARRAY);
    this.folder = folder;
    this.config = config;
  }

  static void addTo(Configuration config, LogFolder folder, Layout<?> layout) {
    EmbeddedLogs logs = new EmbeddedLogs(folder, config, layout);
    logs.start();
    config.getLoggers().values().forEach(logger -> logger.addAppender(logs, null, null));
  }

  @Override
  public void append(LogEvent event) {
    ThreadLog worker = ThreadLog.current();
    // One of Flink's pools may grow on a call from a worker.
    if (worker != null && !event.getLoggerName().startsWith("org.apache.flink.")) {
      append(worker, event);
    }
  }

  private synchronized void append(ThreadLog worker, LogEvent event) {
    Appender file = files.get(worker);
    if (file == null) {
      file = open(worker);
      files.put(worker, file);
      if (files.size() > MAX_OPEN_FILES) {
        Objects.requireNonNull(files.remove(files.keySet().iterator().next())).stop();
      }
    }
    file.append(event);
  }

  private Appender open(ThreadLog worker) {
    try {
      if (files.isEmpty()) {
        prepareFolder();
        PrintedLines.copyTo(this::append);
      }
      Files.writeString(
          folder.pidFile(worker.topologyId()), Long.toString(ProcessHandle.current().pid()));
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot keep the logs of workers in " + folder.path(), e);
    }
    String stem = LogName.stemOf(worker.topologyId(), worker.port());
    String path = folder.path().resolve(stem + ".log").toString();
    RollingFileAppender.Builder<?> builder = RollingFileAppender.newBuilder();
    builder.setName(stem);
    builder.setConfiguration(config);
    builder.setLayout(getLayout());
    builder.withFileName(path);
    builder.withFilePattern(Logging.rolledNames(path));
    builder.withPolicy(SizeBasedTriggeringPolicy.createPolicy(Logging.FILE_SIZE));
    builder.withStrategy(
        DefaultRolloverStrategy.newBuilder()
            .withMax(Logging.ROLLED_FILES)
            .withConfig(config)
            .build());
    Appender file = builder.build();
    file.start();
    return file;
  }

  private void prepareFolder() throws IOException {
    Files.createDirectories(folder.path());
    Files.setPosixFilePermissions(folder.path(), PosixFilePermissions.fromString("rwx------"));
    long oldest = Instant.now().minus(GaleDirectory.KEEP_LOGS).toEpochMilli();
    File[] old = folder.path().toFile().listFiles(file -> file.lastModified() < oldest);
    for (File file : Objects.requireNonNullElse(old, new File[0])) {
      if (!folder.hasWriter(file.getName().replaceFirst("(-worker-\\d+)?\\..*", ""))) {
        Files.deleteIfExists(file.toPath());
      }
    }
  }
}
