package dev.gale.nimbus.jars;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.storm.Config;
import org.apache.storm.shade.org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/**
 * A topology's jars on this machine, in class path order. Closing deletes those that are copies.
 */
public final class LocalJars implements AutoCloseable {
  private final List<String> files;
  private @Nullable Path folder;

  /** Starts with jars that this process already has on its class path. */
  public LocalJars(List<String> loaded) {
    files = new ArrayList<>(loaded);
  }

  /** A private place for the next jar, which the caller fills. */
  public Path add(String name) throws IOException {
    if (folder == null) {
      folder = Files.createTempDirectory("gale-jars-");
    }
    Path own = Files.createDirectory(folder.resolve(Integer.toString(files.size())));
    Path file = own.resolve(Path.of(name).getFileName());
    files.add(file.toString());
    return file;
  }

  /** For a user that outlives this one. */
  public LocalJars copy() throws IOException {
    LocalJars copy = new LocalJars(List.of());
    try {
      for (String file : files) {
        Files.copy(Path.of(file), copy.add(file));
      }
      return copy;
    } catch (IOException e) {
      copy.close();
      throw e;
    }
  }

  public List<String> files() {
    return List.copyOf(files);
  }

  /**
   * For looking at their classes, behind Storm's. Initialize none, as that runs the user's code.
   */
  public URLClassLoader newLoader() throws IOException {
    List<URL> urls = new ArrayList<>();
    for (String jar : files) {
      urls.add(Path.of(jar).toUri().toURL());
    }
    return new URLClassLoader(urls.toArray(URL[]::new), Config.class.getClassLoader());
  }

  /** If not, this process's class loader has them all. */
  public boolean hasCopies() {
    return folder != null;
  }

  @Override
  public void close() {
    if (folder != null) {
      FileUtils.deleteQuietly(folder.toFile());
    }
  }
}
