package dev.gale.runtime;

import dev.gale.bridge.ClassPath;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.storm.utils.ConfigUtils;

/** The two folders that Storm gives a worker's tasks. */
record WorkerFiles(Path directory) {
  private static final String RESOURCES = ConfigUtils.RESOURCES_SUBDIR;

  /** Holds the {@code resources} folders of the topology's jars, where shell components run. */
  Path code() {
    return directory.resolve(RESOURCES);
  }

  Path pids() {
    return directory.resolve("pids");
  }

  /** Of two files with one name, the first on the class path wins. */
  void create(ClassPath classPath) throws IOException {
    Files.createDirectories(code());
    Files.createDirectories(pids());
    List<Path> sources =
        classPath.equals(ClassPath.INHERITED)
            ? inheritedSources()
            : classPath.user().stream().map(Path::of).toList();
    for (Path source : sources) {
      if (Files.isDirectory(source)) {
        copyFrom(source.resolve(RESOURCES));
      } else {
        extractFrom(source);
      }
    }
  }

  /** The jars and folders of the submitter's own class path that have resources. */
  private static List<Path> inheritedSources() throws IOException {
    List<Path> sources = new ArrayList<>();
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    for (URL url : Collections.list(loader.getResources(RESOURCES))) {
      try {
        if (url.openConnection() instanceof JarURLConnection jar) {
          sources.add(Path.of(jar.getJarFileURL().toURI()));
        } else if (url.getProtocol().equals("file")) {
          sources.add(Path.of(url.toURI()).resolve("..").normalize());
        }
      } catch (URISyntaxException e) {
        throw new IOException("Cannot read the resources at " + url, e);
      }
    }
    return sources;
  }

  private void copyFrom(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      return;
    }
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        try (InputStream content = Files.newInputStream(file)) {
          add(code().resolve(folder.relativize(file)), content);
        }
      }
    }
  }

  private void extractFrom(Path source) throws IOException {
    try (ZipFile jar = new ZipFile(source.toFile())) {
      for (ZipEntry entry : jar.stream().filter(WorkerFiles::isResource).toList()) {
        Path target = directory.resolve(entry.getName()).normalize();
        if (!target.startsWith(code().normalize())) {
          throw new IOException(jar.getName() + " has an entry outside its folder: " + entry);
        }
        try (InputStream content = jar.getInputStream(entry)) {
          add(target, content);
        }
      }
    }
  }

  /** As on Storm, no file keeps its mode, so none is executable. */
  private static void add(Path target, InputStream content) throws IOException {
    if (!Files.exists(target)) {
      Files.createDirectories(target.getParent());
      Files.copy(content, target);
    }
  }

  private static boolean isResource(ZipEntry entry) {
    return !entry.isDirectory() && entry.getName().startsWith(RESOURCES + "/");
  }
}
