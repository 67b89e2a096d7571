package dev.gale.conformance.engine;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert;
import org.awaitility.core.ThrowingRunnable;
import org.hamcrest.Matcher;
import org.junit.jupiter.api.TestInfo;

/** The suite as a topology's jar, for workers that do not share its class path. */
public final class SuiteJar {
  private SuiteJar() {}

  public static Path write(Path target) throws IOException, URISyntaxException {
    try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(target))) {
      addClassesAndScripts(sourceOf(SuiteJar.class), jar);
      // Tasks may wait as tests do, and restoring a lambda loads what its test class mentions.
      for (Class<?> library :
          List.of(TestInfo.class, ThrowableAssert.class, ThrowingRunnable.class, Matcher.class)) {
        try (FileSystem zip = FileSystems.newFileSystem(sourceOf(library))) {
          addClassesAndScripts(zip.getPath("/"), jar);
        }
      }
    }
    return target;
  }

  private static Path sourceOf(Class<?> type) throws URISyntaxException {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
  }

  private static void addClassesAndScripts(Path root, JarOutputStream jar) throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.toList()) {
        String name = root.relativize(file).toString();
        boolean isScript = name.startsWith("resources/") && Files.isRegularFile(file);
        boolean isClass = name.endsWith(".class") && !name.endsWith("module-info.class");
        if (isClass || isScript || name.equals("META-INF/services/java.sql.Driver")) {
          jar.putNextEntry(new JarEntry(name));
          Files.copy(file, jar);
        }
      }
    }
  }
}
