package dev.gale.cli.launcher;

import dev.gale.guard.Spelling;
import dev.gale.guard.YamlProblem;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.jspecify.annotations.Nullable;

/**
 * Rewords an exception of Flux's SnakeYAML, whose message quotes the line, and so maybe a secret.
 * That parser comes in the user's jars, so it is reached by reflection.
 */
record FluxParserFailure(FluxRun run, Throwable error) {
  private static final Pattern UNKNOWN =
      Pattern.compile("Unable to find (property|enum value) '(.*)' .* class: ([\\w.$]+)");
  private static final Pattern WRONG_KIND =
      Pattern.compile("(No single argument|No suitable) constructor|cannot be cast|type mismatch");

  /** Empty if the error is not the parser's. */
  Optional<String> explain() {
    if (!error.getClass().getName().contains(".snakeyaml.")
        || !FluxFailure.isThrownIn("loadYaml", error)) {
      return Optional.empty();
    }
    Throwable innermost = error;
    for (Throwable cause : ExceptionUtils.getThrowableList(error)) {
      innermost = property(cause, "getProblemMark") == null ? innermost : cause;
    }
    Object mark = property(innermost, "getProblemMark");
    int line = property(mark, "getLine") instanceof Integer index ? index + 1 : 0;
    List<FluxFile> suspects = suspects(line, String.valueOf(property(mark, "get_snippet")));
    String place =
        suspects.stream()
            .map(file -> line == 0 ? file.name() : file.atLine(line))
            .collect(Collectors.joining(" or "));
    if (placeOfText(suspects, "\0").isPresent()) {
      return Optional.of(FluxFile.notUtf8(place));
    }
    String invisible =
        placeOfText(suspects, "\u00A0")
            .map(at -> " There is a no-break space in " + at + ", which is no space to YAML.")
            .orElse("");
    return Optional.of(place + ": " + problemOf(innermost) + invisible);
  }

  /** The parser knows no file's name, but shows the line. */
  private List<FluxFile> suspects(int line, String snippet) {
    List<FluxFile> files = run.files();
    if (files.size() == 1 || !FluxFailure.isThrownIn("processIncludes", error)) {
      return files.subList(0, 1);
    }
    List<FluxFile> includes = files.subList(1, files.size());
    List<FluxFile> quoted =
        includes.stream()
            .filter(file -> file.line(line).filter(snippet::contains).isPresent())
            .toList();
    return quoted.isEmpty() ? includes : quoted;
  }

  private String problemOf(Throwable cause) {
    Object marked = property(cause, "getProblem");
    String problem =
        String.valueOf(marked == null ? cause.getMessage() : marked).lines().findFirst().orElse("");
    Matcher unknown = UNKNOWN.matcher(problem);
    if (unknown.find()) {
      return unknown.group(1).equals("property")
          ? unknownKey(unknown.group(2), unknown.group(3))
          : unknownValue(unknown.group(2), unknown.group(3));
    }
    if (problem.contains("For input string")) {
      return problem.replaceFirst(".*For input string: (\".*\").*", "$1 is not a whole number.");
    }
    if (WRONG_KIND.matcher(problem).find()) {
      return "the value is not of the kind that Flux expects here: text, a list, or 'key: value' lines. Check the indentation, and the space after each colon and dash.";
    }
    return "not valid YAML: " + StringUtils.stripEnd(YamlProblem.withoutValue(problem), ". ") + ".";
  }

  private String unknownKey(String key, String owner) {
    Stream<String> keys =
        classNamed(owner)
            .flatMap(type -> Arrays.stream(type.getMethods()))
            .map(Method::getName)
            .filter(name -> name.startsWith("set"))
            .map(name -> StringUtils.uncapitalize(name.substring("set".length())));
    return "Flux has no key '%s' here.%s".formatted(key, Spelling.didYouMean(key, keys));
  }

  private String unknownValue(String value, String enumClass) {
    List<String> known =
        classNamed(enumClass)
            .flatMap(type -> Arrays.stream(type.getEnumConstants()).map(String::valueOf))
            .toList();
    return "'%s' is none of %s.%s"
        .formatted(value, String.join(", ", known), Spelling.didYouMean(value, known.stream()));
  }

  private Stream<Class<?>> classNamed(String name) {
    try {
      return Stream.of(Class.forName(name, false, run.loader()));
    } catch (ClassNotFoundException | LinkageError e) {
      return Stream.empty();
    }
  }

  private static Optional<String> placeOfText(List<FluxFile> files, String part) {
    return files.stream().flatMap(file -> file.placeOfText(part).stream()).findFirst();
  }

  private static @Nullable Object property(@Nullable Object owner, String getter) {
    try {
      return owner == null ? null : MethodUtils.invokeMethod(owner, getter);
    } catch (ReflectiveOperationException hasNone) {
      return null;
    }
  }
}
