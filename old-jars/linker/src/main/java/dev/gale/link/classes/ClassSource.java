package dev.gale.link.classes;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Class files by their internal names, such as {@code java/lang/String}. */
public interface ClassSource {
  String SUFFIX = ".class";

  /** What a topology has from the JVM that it runs in: the JDK, and logging. */
  ClassSource HOST =
      name -> {
        boolean isLogging = name.startsWith("org/slf4j/") || name.startsWith("org/apache/logging/");
        ClassLoader loader =
            isLogging ? ClassSource.class.getClassLoader() : ClassLoader.getPlatformClassLoader();
        try (InputStream in = loader.getResourceAsStream(name + SUFFIX)) {
          return in == null ? null : in.readAllBytes();
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      };

  byte @Nullable [] read(String name);
}
