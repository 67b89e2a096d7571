package dev.gale.guard;

import dev.gale.bridge.RefusedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;

/** Refuses a jar that is damaged or too large. Each refusal's cause says only what is wrong. */
public final class JarCheck {
  private JarCheck() {}

  /** Reads only the index. {@code name} is what the user knows the jar as. */
  public static void requireIndex(Path jar, String name) {
    try {
      if (Files.size(jar) > ArchiveLimits.JAR_BYTES) {
        throw new ZipException("it is over " + (ArchiveLimits.JAR_BYTES >> 30) + " GB");
      }
      ZipCheck.index(jar, (zip, entry) -> check(entry));
    } catch (IOException e) {
      throw refusal(name, e);
    }
  }

  /** Also unpacks every entry, and compares its checksum. */
  public static void requireWhole(Path jar, String name) {
    requireIndex(jar, name);
    try {
      ZipCheck.contents(jar);
    } catch (IOException e) {
      throw refusal(name, e);
    }
  }

  public static RefusedException refusal(String name, IOException cause) {
    return new RefusedException(
        "%s is not a readable jar (%s). Build or copy it again."
            .formatted(name, cause.getMessage()),
        cause);
  }

  private static void check(ZipEntry entry) throws ZipException {
    String name = entry.getName();
    boolean isLoaded = name.endsWith(".class") || name.equalsIgnoreCase(JarFile.MANIFEST_NAME);
    if (isLoaded && entry.getSize() > ArchiveLimits.LOADED_ENTRY_BYTES) {
      throw new ZipException(ArchiveLimits.tooLargeToLoad(name));
    }
    // Workers unpack only this folder. Fat jars have odd names elsewhere, which do no harm.
    if (name.startsWith("resources/") && List.of(name.split("/", -1)).contains("..")) {
      throw new ZipException(name + " points outside its folder");
    }
  }
}
