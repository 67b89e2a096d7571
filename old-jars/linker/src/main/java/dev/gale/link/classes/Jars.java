package dev.gale.link.classes;

import dev.gale.guard.ArchiveLimits;
import dev.gale.guard.JarCheck;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** An open class path, on which the first jar with a file wins. Thread-safe. */
public final class Jars implements ClassSource, AutoCloseable {
  private final List<JarFile> files = new ArrayList<>();

  public Jars(List<Path> paths) {
    for (Path path : paths) {
      try {
        files.add(new JarFile(path.toFile(), false, ZipFile.OPEN_READ, JarFile.runtimeVersion()));
      } catch (IOException e) {
        close();
        throw JarCheck.refusal(path.toString(), e);
      }
    }
  }

  /** Every file's name. A multi-release jar gives those that this JVM would see. */
  public Stream<String> names() {
    return files.stream().flatMap(JarFile::versionedStream).map(ZipEntry::getName).distinct();
  }

  public Stream<String> classNames() {
    return names()
        .filter(name -> name.endsWith(SUFFIX) && !name.startsWith("META-INF/"))
        .map(name -> name.substring(0, name.length() - SUFFIX.length()));
  }

  public boolean hasClass(String name) {
    return jarWith(name + SUFFIX).isPresent();
  }

  public Optional<JarFile> jarWith(String file) {
    return files.stream().filter(jar -> jar.getEntry(file) != null).findFirst();
  }

  @Override
  public byte @Nullable [] read(String name) {
    return readFile(name + SUFFIX);
  }

  public byte @Nullable [] readFile(String file) {
    for (JarFile jar : files) {
      ZipEntry entry = jar.getEntry(file);
      if (entry != null) {
        if (entry.getSize() > ArchiveLimits.LOADED_ENTRY_BYTES) {
          throw JarCheck.refusal(
              jar.getName(), new IOException(ArchiveLimits.tooLargeToLoad(file)));
        }
        try (InputStream content = jar.getInputStream(entry)) {
          return content.readAllBytes();
        } catch (IOException e) {
          throw JarCheck.refusal(jar.getName(), new IOException(file + ": " + e.getMessage(), e));
        }
      }
    }
    return null;
  }

  @Override
  public void close() {
    for (JarFile jar : files) {
      try {
        jar.close();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
