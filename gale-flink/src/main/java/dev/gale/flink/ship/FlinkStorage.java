package dev.gale.flink.ship;

import dev.gale.bridge.Storage;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;

/** Storage on any of Flink's file systems. */
public record FlinkStorage(String root) implements Storage {
  private static final String PARTIAL = ".partial-";

  @Override
  public InputStream read(String path) throws IOException {
    return files().open(resolve(path));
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
      // HDFS does not rename over a file.
      if (!files.rename(partial, target)
          && !(files.delete(target, false) && files.rename(partial, target))) {
        throw new IOException("Cannot write " + target);
      }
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
            .sorted()
            .toList();
  }

  @Override
  public void delete(String path) throws IOException {
    files().delete(resolve(path), true);
  }

  private Path resolve(String path) {
    return new Path(root + "/" + path);
  }

  /** Flink's safety net would tie the streams to whichever task thread happens to call. */
  private FileSystem files() throws IOException {
    return FileSystem.getUnguardedFileSystem(new Path(root).toUri());
  }
}
