package dev.gale.cli.launcher;

import java.io.FileNotFoundException;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.commons.lang3.exception.ExceptionUtils;

/**
 * Says where in its YAML a run of Flux has failed. The stack trace would show only Flux's own code.
 * Flux comes in the user's jars, so its classes are known only by name.
 */
record FluxFailure(FluxRun run, Throwable error) {
  private static final String TRACE = " --verbose shows the stack trace.";
  private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{[^{}\\n]+}");
  private static final Pattern JAVA_NAME = Pattern.compile("[\\w$]++(\\.[\\w$]++)*+");

  String explain() {
    Throwable root = ExceptionUtils.getRootCause(error);
    if (error.getClass().getName().contains(".commons.cli.")) {
      return "Flux cannot read its arguments. %s. '-- --help' lists them."
          .formatted(error.getMessage());
    }
    if (error instanceof FileNotFoundException) {
      return "Flux cannot read " + error.getMessage() + ". Check its path.";
    }
    return new FluxParserFailure(run, error)
        .explain()
        .or(() -> ofCalledCode(root))
        .or(() -> isAboutNull(root) ? ofNull() : Optional.empty())
        .orElseGet(() -> root instanceof ClassNotFoundException ? ofClass(root) : ofAnyOther(root));
  }

  static boolean isThrownIn(String methodOfParser, Throwable error) {
    return Arrays.stream(error.getStackTrace())
        .anyMatch(frame -> frame.toString().contains(".FluxParser." + methodOfParser + "("));
  }

  private static boolean isAboutNull(Throwable root) {
    return root instanceof NullPointerException
        || String.valueOf(root.getMessage()).startsWith("argument shouldn't be null");
  }

  /** A class that the file names has thrown. */
  private Optional<String> ofCalledCode(Throwable root) {
    Throwable called = error instanceof InvocationTargetException ? error.getCause() : null;
    return Arrays.stream((called == null ? root : called).getStackTrace())
        .takeWhile(frame -> !frame.getClassName().equals(FluxRun.MAIN + "Builder"))
        .filter(frame -> called != null || !frame.getClassName().startsWith("java."))
        .flatMap(
            frame ->
                run.placeOf(frame.getClassName()).stream()
                    .map(place -> "%s: %s threw %s.%s".formatted(place, frame, root, TRACE)))
        .reduce((inner, outer) -> outer);
  }

  private Optional<String> ofNull() {
    if (isThrownIn("parseProperties", error)) {
      return Optional.of(
          "With --resource, the file of --filter must be in a jar too, and it is in none. Its path there starts with a slash.");
    }
    return isThrownIn("getPropertyReplacement", error)
        ? unfilledPlaceholder()
        : new FluxFaults(run.files()).first();
  }

  /** With --filter, Flux fails only for an item of a list, and leaves the others as they are. */
  private Optional<String> unfilledPlaceholder() {
    for (FluxFile file : run.files()) {
      for (MatchResult found :
          PLACEHOLDER.matcher(String.valueOf(file.text())).results().toList()) {
        String placeholder = found.group();
        boolean isVariable = placeholder.startsWith("${ENV-");
        if (run.hasOption("-f", "--filter")
            ? placeholder.endsWith("]}")
            : !(isVariable && run.hasOption("-e", "--env-filter"))) {
          return Optional.of(
              "%s: nothing fills in %s, which Flux tries even in a comment. Give it %s."
                  .formatted(
                      file.placeOfText(placeholder).orElseThrow(),
                      placeholder,
                      isVariable ? "with --env-filter" : "in the file of --filter"));
        }
      }
    }
    return Optional.empty();
  }

  private String ofClass(Throwable root) {
    String name = String.valueOf(root.getMessage());
    String advice =
        new JarClasses(run.program().given().jars())
            .meantBy(name)
            .map(meant -> "Did you mean " + meant + "?")
            .orElse("Correct the name, or add its jar with --jars.");
    return "%s: the class %s is in none of the jars. %s"
        .formatted(run.placeOf(name).orElse(run.name()), name, advice);
  }

  /** Its place is that of the first class or field that the message names. */
  private String ofAnyOther(Throwable root) {
    boolean isWorded =
        (error instanceof IllegalArgumentException || error instanceof IllegalStateException)
            && error.getMessage() != null;
    String problem =
        (isWorded ? String.valueOf(error.getMessage()) : root.toString())
            .replaceFirst("(?s) with arguments .*", " with the arguments given") // Maybe secret.
            .replaceFirst("(?s)( \\(\\S+ (is|and \\S+ are) in |\\.?\\n).*|\\.$", "");
    String place =
        JAVA_NAME
            .matcher(problem)
            .results()
            .map(MatchResult::group)
            .filter(name -> name.contains(".") || root instanceof NoSuchFieldException)
            .flatMap(name -> run.placeOf(name).stream())
            .findFirst()
            .orElse(run.name());
    return "%s: %s.%s".formatted(place, problem, isWorded ? "" : TRACE);
  }
}
