package dev.gale.flink.storage;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.Storage;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.fs.local.LocalFileSystem;
import org.apache.flink.core.plugin.PluginUtils;
import org.apache.flink.util.TemporaryClassLoaderContext;

/** Storage on any of Flink's file systems. */
public record FlinkStorage(String root) implements Storage {
  private static final String PARTIAL = ".partial-";

  /** Marks a file's old content, which counts for as long as the new is not in its place. */
  private static final String REPLACED = ".replaced-";

  /** Flink takes a path's text as it is, so the escapes of a real URI would name another folder. */
  public static FlinkStorage local(java.nio.file.Path folder) {
    return new FlinkStorage("file://" + folder.toAbsolutePath());
  }

  /** The user's {@code gale.storage.dir}, on a file system that their options may set up. */
  public static FlinkStorage named(String root, Map<String, String> flinkOptions) {
    if (!root.startsWith("/") && !root.contains(":/")) {
      throw new ClusterException(
          "gale.storage.dir is '" + root + "', but must be an absolute path or a URI.", null);
    }
    FlinkStorage storage = new FlinkStorage(root);
    try {
      Configuration config = Configuration.fromMap(flinkOptions);
      FileSystem.initialize(config, PluginUtils.createPluginManagerFromRootFolder(config));
      Path folder = new Path(root);
      if (storage.files() instanceof LocalFileSystem local && !local.exists(folder)) {
        createPrivately(local.pathToFile(folder).toPath());
      }
      storage.files().mkdirs(folder);
      return storage;
    } catch (IOException | IllegalArgumentException e) {
      throw new ClusterException(
          "Cannot use " + root + " as gale.storage.dir: " + e.getMessage(), e);
    }
  }

  /** Storage holds code and credentials. */
  public static void createPrivately(java.nio.file.Path folder) throws IOException {
    Files.createDirectories(
        folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
  }

  @Override
  public InputStream read(String path) throws IOException {
    Path file = resolve(path);
    for (Path candidate : List.of(file, replaced(file))) {
      try {
        return files().open(candidate);
      } catch (FileNotFoundException absent) {
        // A writer may be between its two renames.
      }
    }
    return files().open(file);
  }

  @Override
  public void write(String path, InputStream content) throws IOException {
    FileSystem files = files();
    Path target = resolve(path);
    Path partial = new Path(target.getParent(), PARTIAL + UUID.randomUUID());
    try {
      try (OutputStream out = files.create(partial, FileSystem.WriteMode.NO_OVERWRITE)) {
        content.transferTo(out);
      }
      if (files instanceof LocalFileSystem local) {
        // Flink's rename deletes the old file first, which a reader or a crash could come between.
        Files.move(
            local.pathToFile(partial).toPath(),
            local.pathToFile(target).toPath(),
            StandardCopyOption.ATOMIC_MOVE);
      } else if (!files.rename(partial, target)) {
        // HDFS does not rename over a file.
        files.delete(replaced(target), false);
        if (!files.rename(target, replaced(target)) || !files.rename(partial, target)) {
          throw new IOException("Cannot write " + target);
        }
      }
      files.delete(replaced(target), false);
    } finally {
      files.delete(partial, false);
    }
  }

  @Override
  public List<String> list(String folder) throws IOException {
    FileStatus[] entries;
    try {
      entries = files().listStatus(resolve(folder));
    } catch (FileNotFoundException absent) {
      return List.of();
    }
    return entries == null
        ? List.of()
        : Arrays.stream(entries)
            .map(entry -> entry.getPath().getName())
            .filter(name -> !name.startsWith(PARTIAL))
            .map(name -> name.startsWith(REPLACED) ? name.substring(REPLACED.length()) : name)
            .distinct()
            .sorted()
            .toList();
  }

  @Override
  public void delete(String path) throws IOException {
    files().delete(replaced(resolve(path)), false);
    files().delete(resolve(path), true);
  }

  private static Path replaced(Path file) {
    return new Path(file.getParent(), REPLACED + file.getName());
  }

  private Path resolve(String path) {
    return new Path(root + "/" + path);
  }

  private FileSystem files() throws IOException {
    return filesOf(new Path(root));
  }

  /** Flink's safety net would tie the streams to whichever task thread happens to call. */
  public static FileSystem filesOf(Path path) throws IOException {
    // Flink finds file systems through the context loader, which may be a topology's.
    try (var unused = TemporaryClassLoaderContext.of(FileSystem.class.getClassLoader())) {
      return FileSystem.getUnguardedFileSystem(path.toUri());
    }
  }
}
