package dev.gale.flink.storage;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.Storage;
import java.io.BufferedInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.fs.local.LocalFileStatus;
import org.apache.flink.core.fs.local.LocalFileSystem;
import org.apache.flink.core.plugin.PluginUtils;
import org.apache.flink.util.IOUtils;
import org.apache.flink.util.TemporaryClassLoaderContext;
import org.slf4j.LoggerFactory;

/**
 * Storage on any of Flink's file systems. An object store replaces a file in one step, and has no
 * rename. Elsewhere a file is written beside its place, synced and renamed.
 */
public record FlinkStorage(String root) implements Storage {
  private static final Set<String> OBJECT_STORES = Set.of("s3", "s3a", "s3p", "gs", "oss", "cosn");
  private static final int OPEN_ATTEMPTS = 5;
  private static final String PARTIAL = ".partial-";

  /** Marks a file's old content, which counts for as long as the new is not in its place. */
  private static final String REPLACED = ".replaced-";

  /** Flink takes a path's text as it is, so the escapes of a real URI would name another folder. */
  public static FlinkStorage local(java.nio.file.Path folder) {
    return new FlinkStorage("file://" + folder.toAbsolutePath());
  }

  /** Flink takes no folder for checkpoints without a scheme. */
  public static String asUri(String root) {
    return root.startsWith("/") ? "file://" + root : root;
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

  /** Empty unless the storage is a folder of this machine. */
  public Optional<java.nio.file.Path> localFolder() {
    return root.matches("(file:)?/.*")
        ? Optional.of(java.nio.file.Path.of(new Path(root).getPath()))
        : Optional.empty();
  }

  /** Storage holds code and credentials. */
  public static void createPrivately(java.nio.file.Path folder) throws IOException {
    Files.createDirectories(
        folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
  }

  @Override
  public InputStream read(String path) throws IOException {
    Path file = resolve(path);
    if (isObjectStore()) {
      return openObject(file);
    }
    for (Path candidate : List.of(file, replaced(file))) {
      try {
        return files().open(candidate);
      } catch (FileNotFoundException absent) {
        // A writer may be between its two renames.
      }
    }
    return files().open(file);
  }

  /** Its content is asked for at the first read, which fails if it was replaced since the open. */
  private InputStream openObject(Path file) throws IOException {
    for (int attempt = 1; ; attempt++) {
      InputStream content = new BufferedInputStream(files().open(file));
      try {
        content.mark(1);
        var unused = content.read();
        content.reset();
        return content;
      } catch (IOException e) {
        IOUtils.closeQuietly(content);
        if (e instanceof FileNotFoundException || attempt == OPEN_ATTEMPTS) {
          throw e;
        }
      }
    }
  }

  @Override
  public void write(String path, InputStream content) throws IOException {
    FileSystem files = files();
    Path target = resolve(path);
    if (isObjectStore()) {
      // Closing publishes the object, so one that is not whole must stay open.
      OutputStream out = files.create(target, FileSystem.WriteMode.OVERWRITE);
      content.transferTo(out);
      out.close();
      return;
    }
    Path partial = new Path(target.getParent(), PARTIAL + UUID.randomUUID());
    try {
      try (FSDataOutputStream out = files.create(partial, FileSystem.WriteMode.NO_OVERWRITE)) {
        content.transferTo(out);
        out.sync();
      }
      if (files instanceof LocalFileSystem local) {
        moveAndSync(local.pathToFile(partial).toPath(), local.pathToFile(target).toPath());
      } else {
        renameOver(files, partial, target);
      }
      files.delete(replaced(target), false);
    } finally {
      files.delete(partial, false);
    }
  }

  /** Flink's rename deletes the old file first, which a reader or a crash could come between. */
  private static void moveAndSync(java.nio.file.Path from, java.nio.file.Path to)
      throws IOException {
    Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    try (FileChannel folder = FileChannel.open(to.getParent())) {
      folder.force(true);
    } catch (IOException e) {
      // The file is whole and in its place, and some mounts sync no folders.
      LoggerFactory.getLogger(FlinkStorage.class).debug("Cannot sync {}", to.getParent(), e);
    }
  }

  /** Asked to rename over a file, some file systems return false and others throw. */
  private static void renameOver(FileSystem files, Path from, Path to) throws IOException {
    boolean isFree = !files.exists(to);
    if (!isFree) {
      files.delete(replaced(to), false);
      isFree = files.rename(to, replaced(to));
    }
    if (!isFree || !files.rename(from, to)) {
      throw new IOException("Cannot write " + to);
    }
  }

  @Override
  public List<String> list(String folder) throws IOException {
    return entriesOf(resolve(folder)).stream()
        .map(entry -> entry.getPath().getName())
        .filter(name -> !name.startsWith(PARTIAL))
        .map(name -> name.startsWith(REPLACED) ? name.substring(REPLACED.length()) : name)
        .distinct()
        .sorted()
        .toList();
  }

  /** None only if there is no such folder, and never because it cannot be read. */
  public static List<FileStatus> entriesOf(Path folder) throws IOException {
    FileSystem files = filesOf(folder);
    try {
      if (files instanceof LocalFileSystem local) {
        return localEntriesOf(local, folder);
      }
      FileStatus[] entries = files.listStatus(folder);
      return entries == null ? List.of() : List.of(entries);
    } catch (FileNotFoundException | NoSuchFileException | NotDirectoryException absent) {
      return List.of();
    }
  }

  /** Flink's listing finds nothing after an error, or if one entry goes while it looks. */
  private static List<FileStatus> localEntriesOf(LocalFileSystem local, Path folder)
      throws IOException {
    List<FileStatus> entries = new ArrayList<>();
    try (var files = Files.newDirectoryStream(local.pathToFile(folder).toPath())) {
      for (java.nio.file.Path file : files) {
        entries.add(new LocalFileStatus(file.toFile(), local));
      }
    } catch (DirectoryIteratorException e) {
      throw new IOException("Cannot list " + folder, e);
    }
    return entries;
  }

  @Override
  public void delete(String path) throws IOException {
    if (!isObjectStore()) {
      files().delete(replaced(resolve(path)), false);
    }
    files().delete(resolve(path), true);
  }

  private boolean isObjectStore() {
    String scheme = new Path(root).toUri().getScheme();
    return scheme != null && OBJECT_STORES.contains(scheme);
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
