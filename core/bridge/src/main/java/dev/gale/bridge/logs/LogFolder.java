package dev.gale.bridge.logs;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Logs on this machine, which can be read whether or not any of Flink's processes lives. */
public record LogFolder(Path path) implements LogSource {

  public static LogFolder ofLocalCluster(Path galeDir) {
    return new LogFolder(galeDir.resolve("cluster").resolve("logs"));
  }

  /** Takes the log of any {@code gale} process, which is in {@code $GALE_DIR/logs}. */
  public static LogFolder ofEmbeddedRuns(Path processLog) {
    return new LogFolder(processLog.resolveSibling("").resolveSibling("worker-logs"));
  }

  /** Where an embedded run notes its process id, for as long as the topology has a log. */
  public Path pidFile(String topologyId) {
    return path.resolve(LogName.plain(topologyId) + ".pid");
  }

  /** Whether the embedded run that has written this topology's log still lives. */
  public boolean hasWriter(String topologyId) {
    try {
      return ProcessHandle.of(Long.parseLong(Files.readString(pidFile(topologyId)))).isPresent();
    } catch (IOException | NumberFormatException none) {
      return false;
    }
  }

  @Override
  public List<LogFile> list(Predicate<LogName> isWanted, Consumer<String> warnings) {
    List<LogFile> files = new ArrayList<>();
    try (DirectoryStream<Path> all = Files.newDirectoryStream(path)) {
      for (Path file : all) {
        LogName name = LogName.of(file.getFileName().toString()).filter(isWanted).orElse(null);
        if (name != null) {
          addTo(files, file, name);
        }
      }
    } catch (NoSuchFileException neverUsed) {
      return List.of();
    } catch (IOException e) {
      warnings.accept("Cannot list the logs in " + path + ": " + e);
    }
    return files;
  }

  private void addTo(List<LogFile> files, Path file, LogName name) throws IOException {
    try {
      BasicFileAttributes listed =
          Files.readAttributes(file, BasicFileAttributes.class, NOFOLLOW_LINKS);
      if (!listed.isRegularFile()) {
        return; // A worker could leave a link to a file that only the reader may open.
      }
      long modified = listed.lastModifiedTime().toMillis();
      files.add(new LogFile("", name, listed.size(), modified, true, () -> open(file, listed)));
    } catch (NoSuchFileException rollingOver) {
      // It has another name now.
    }
  }

  /** A file that has rolled over since it was listed is found under its new name. */
  private InputStream open(Path file, BasicFileAttributes listed) throws IOException {
    if (isSame(file, listed)) {
      return Files.newInputStream(file, NOFOLLOW_LINKS);
    }
    String stem = file.getFileName().toString().replaceFirst("\\..*", "");
    try (DirectoryStream<Path> rolled = Files.newDirectoryStream(path, stem + ".log.*")) {
      for (Path other : rolled) {
        if (isSame(other, listed)) {
          return Files.newInputStream(other, NOFOLLOW_LINKS);
        }
      }
    }
    throw new NoSuchFileException(file.toString(), null, "newer lines have taken its place");
  }

  private static boolean isSame(Path file, BasicFileAttributes listed) throws IOException {
    try {
      return Objects.equals(
          Files.readAttributes(file, BasicFileAttributes.class, NOFOLLOW_LINKS).fileKey(),
          listed.fileKey());
    } catch (NoSuchFileException gone) {
      return false;
    }
  }
}
