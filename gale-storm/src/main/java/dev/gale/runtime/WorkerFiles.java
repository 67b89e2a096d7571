package dev.gale.runtime;

import dev.gale.bridge.ClassPath;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.storm.utils.ConfigUtils;

/** The two folders that Storm gives a worker's tasks. */
record WorkerFiles(Path directory) {

  /** Holds the {@code resources} folder of the topology's jar, where shell components run. */
  Path code() {
    return directory.resolve(ConfigUtils.RESOURCES_SUBDIR);
  }

  Path pids() {
    return directory.resolve("pids");
  }

  void create(ClassPath classPath) throws IOException {
    Files.createDirectories(code());
    Files.createDirectories(pids());
    if (classPath.user().isEmpty()) {
      return;
    }
    try (ZipFile jar = new ZipFile(classPath.user().get(0))) {
      for (ZipEntry entry : jar.stream().filter(WorkerFiles::isResource).toList()) {
        Path target = directory.resolve(entry.getName()).normalize();
        if (!target.startsWith(code().normalize())) {
          throw new IOException(jar.getName() + " has an entry outside its folder: " + entry);
        }
        Files.createDirectories(target.getParent());
        try (InputStream content = jar.getInputStream(entry)) {
          Files.copy(content, target, StandardCopyOption.REPLACE_EXISTING);
        }
      }
    }
  }

  private static boolean isResource(ZipEntry entry) {
    return !entry.isDirectory() && entry.getName().startsWith(ConfigUtils.RESOURCES_SUBDIR + "/");
  }
}
