package dev.gale.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * The files that a topology's class loader is made of.
 *
 * @param platform storm-client, its libraries and Gale's Storm side
 * @param user the topology's jar first, then the jars that it depends on
 */
public record ClassPath(List<String> platform, List<String> user) implements Serializable {

  /** For code that is on the submitter's own class path and runs in its JVM. */
  public static final ClassPath INHERITED = new ClassPath(List.of(), List.of());

  /** Under this folder a linked jar has the classes that take the place of Storm's own. */
  public static final String OVERRIDES = "META-INF/gale/overrides/";

  /**
   * A linked jar has this file if it brings its own copy of some of the platform's jars. Each line
   * is how the name of one begins.
   */
  public static final String REPLACED_JARS = "META-INF/gale/replaced-jars";

  private static final int MAX_REPLACED_JARS_BYTES = 4096;

  /** Storm refuses to start if it sees two of these. */
  public static final String STORM_DEFAULTS = "defaults.yaml";

  /** Kryo and its libraries: a topology's serializers need the version they were built for. */
  private static final List<String> USER_FIRST = List.of("com/esotericsoftware/", "org/objenesis/");

  public ClassPath {
    platform = List.copyOf(platform);
    user = List.copyOf(user);
  }

  /**
   * The platform without the jars that the user's replace. To go behind would not do: a library
   * would still find the classes that only its later releases have.
   */
  public List<String> platformInUse() {
    List<String> replaced = replacedJars();
    return platform.stream()
        .filter(jar -> replaced.stream().noneMatch(new File(jar).getName()::startsWith))
        .toList();
  }

  private List<String> replacedJars() {
    if (user.isEmpty() || !new File(user.get(0)).isFile()) {
      return List.of();
    }
    try (ZipFile jar = new ZipFile(user.get(0))) {
      ZipEntry list = jar.getEntry(REPLACED_JARS);
      if (list == null) {
        return List.of();
      }
      byte[] text = jar.getInputStream(list).readNBytes(MAX_REPLACED_JARS_BYTES);
      return new String(text, UTF_8).lines().toList();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + user.get(0) + ": " + e.getMessage(), e);
    }
  }

  /** The name under which an entry of a user's jar is found before the platform's, if it is. */
  public static Optional<String> nameAheadOfPlatform(String entry) {
    if (entry.startsWith(OVERRIDES + "org/apache/storm/")) {
      return Optional.of(entry.substring(OVERRIDES.length()));
    }
    return Optional.of(entry).filter(name -> USER_FIRST.stream().anyMatch(name::startsWith));
  }
}
