package dev.gale.link.check;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.gale.link.check.References.Use;
import dev.gale.link.program.Program;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Calls that link, and worked on Java 8, but fail on Java 17. */
record JdkChanges(Program program) {
  private static final Pattern VERSION = Pattern.compile("(?mi)^(?:Implementation)?Version=(\\S+)");
  private static final Pattern GROOVY = Pattern.compile("(org/codehaus/)?groovy/.*");

  Optional<Gap> gapOf(Use use, String user) {
    if (use.owner().equals("javax/script/ScriptEngineManager")
        && use.name().startsWith("getEngineBy")
        && program.readFile("META-INF/services/javax.script.ScriptEngineFactory") == null) {
      return Optional.of(
          Gap.of(
              Gap.Kind.JDK,
              "a JavaScript engine (now the library org.openjdk.nashorn:nashorn-core)",
              user));
    }
    if (use.owner().equals("org/apache/commons/lang3/SystemUtils")
        && use.name().equals("isJavaVersionAtLeast")) {
      return versionIn("META-INF/maven/org.apache.commons/commons-lang3/pom.properties")
          .filter(version -> version.matches("3\\.[0-35-7](\\..*)?"))
          .map(version -> outdated("Commons Lang " + version, "3.8", user));
    }
    if (use.owner().contains("groovy/")
        && GROOVY.matcher(use.owner()).matches()
        && !GROOVY.matcher(user).matches()) {
      return versionIn("META-INF/groovy-release-info.properties")
          .filter(version -> version.matches("1\\..*|2\\.[0-3]\\..*|2\\.5\\.\\d"))
          .map(version -> outdated("Groovy " + version, "2.5.10", user));
    }
    return Optional.empty();
  }

  private static Gap outdated(String library, String mendedIn, String user) {
    return Gap.of(Gap.Kind.OUTDATED, "%s (mended in %s)".formatted(library, mendedIn), user);
  }

  private Optional<String> versionIn(String properties) {
    return Optional.ofNullable(program.readFile(properties))
        .map(bytes -> VERSION.matcher(new String(bytes, ISO_8859_1)))
        .filter(Matcher::find)
        .map(found -> found.group(1));
  }
}
