package dev.gale.cli.launcher;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;

/** A topology's jar that is only a folder of scripts. */
public final class ResourcesJar {
  private static final Path RESOURCES = Path.of("resources");

  private ResourcesJar() {}

  public static void write(Path folder, Path jar) throws IOException {
    Path prefix = placeOf(folder.normalize());
    try (Stream<Path> files = Files.walk(folder, FileVisitOption.FOLLOW_LINKS);
        JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), new Manifest())) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        if (!Files.isSameFile(file, jar)) {
          String name = prefix.resolve(folder.relativize(file)).toString();
          out.putNextEntry(new JarEntry(name.replace(File.separatorChar, '/')));
          Files.copy(file, out);
        }
      }
    }
  }

  /**
   * Storm stores files under the path as it was typed, and workers unpack only {@code resources}. A
   * folder that would be of no use that way takes the place of {@code resources}.
   */
  private static Path placeOf(Path folder) {
    boolean holdsResources = folder.toString().isEmpty() && Files.isDirectory(RESOURCES);
    return holdsResources || folder.startsWith(RESOURCES) ? folder : RESOURCES;
  }
}
