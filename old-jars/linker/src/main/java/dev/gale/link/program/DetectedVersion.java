package dev.gale.link.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gale.bridge.StormVersion;
import dev.gale.link.classes.Jars;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The Storm that some jars were built for.
 *
 * @param evidence how that is known, to follow "from"
 */
public record DetectedVersion(StormVersion version, String evidence) {
  static final DetectedVersion UNKNOWN =
      new DetectedVersion(StormVersion.anyOf(2), "no sign of an older one");

  private static final String BY_METHODS = "the methods that it uses, so it may be older";
  private static final Pattern OF_STORMS_CORE =
      Pattern.compile(
          "storm-(core|client)-version-info\\.properties"
              + "|META-INF/maven/org\\.apache\\.storm/storm-(core|client)/pom\\.properties");
  private static final Pattern OF_STORMS_MODULE =
      Pattern.compile("META-INF/maven/org\\.apache\\.storm/[^/]+/pom\\.properties");
  private static final Pattern POM = Pattern.compile("META-INF/maven/[^/]+/[^/]+/pom\\.xml");
  private static final Pattern VERSION_PROPERTY = Pattern.compile("(?m)^version=(\\S+)");
  private static final Pattern DEPENDENCY =
      Pattern.compile(
          "<artifactId>storm(?:-core|-client)?</artifactId>(?:\\s*<(?:scope|type|optional)>[^<]*</\\w+>)*\\s*<version>([^<]+)<");

  /** The newest Storm that had all that the classes use. They may be older. */
  static DetectedVersion atMost(StormVersion version) {
    return new DetectedVersion(version, BY_METHODS);
  }

  public boolean isUpperBound() {
    return evidence.equals(BY_METHODS);
  }

  /**
   * The newest version that the jars' metadata names, since a fat jar's libraries may be older than
   * it is. A version that the classes contradict does not count.
   */
  static Optional<DetectedVersion> statedIn(Jars jars, JarScan scan) {
    List<String> files =
        jars.names()
            .filter(name -> name.endsWith(".properties") || name.endsWith("pom.xml"))
            .toList();
    return Stream.of(
            stated(jars, files, OF_STORMS_CORE, "the Storm that it bundles"),
            files.stream()
                .filter(POM.asMatchPredicate())
                .flatMap(pom -> dependencyIn(text(jars, pom)).stream())
                .map(version -> new DetectedVersion(version, "its pom.xml")),
            stated(jars, files, OF_STORMS_MODULE, "the modules of Storm in it"))
        .flatMap(found -> found)
        .filter(found -> scan.fits(found.version()))
        .reduce((first, other) -> first.version().isBefore(other.version()) ? other : first);
  }

  private static Stream<DetectedVersion> stated(
      Jars jars, List<String> files, Pattern name, String evidence) {
    return files.stream()
        .filter(name.asMatchPredicate())
        .flatMap(file -> VERSION_PROPERTY.matcher(text(jars, file)).results())
        .flatMap(found -> StormVersion.parse(found.group(1)).stream())
        .map(version -> new DetectedVersion(version, evidence));
  }

  private static Optional<StormVersion> dependencyIn(String pom) {
    Matcher dependency = DEPENDENCY.matcher(pom);
    if (!dependency.find()) {
      return Optional.empty();
    }
    String version = dependency.group(1).strip();
    if (version.startsWith("${") && version.endsWith("}")) {
      String property = Pattern.quote(version.substring(2, version.length() - 1));
      Matcher value = Pattern.compile("<" + property + ">([^<]+)<").matcher(pom);
      return value.find() ? StormVersion.parse(value.group(1)) : Optional.empty();
    }
    return StormVersion.parse(version);
  }

  private static String text(Jars jars, String file) {
    return new String(Objects.requireNonNull(jars.readFile(file)), UTF_8);
  }

  @Override
  public String toString() {
    return "Storm " + version + " (from " + evidence + ")";
  }
}
