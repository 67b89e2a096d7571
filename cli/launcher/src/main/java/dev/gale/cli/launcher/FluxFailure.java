package dev.gale.cli.launcher;

import dev.gale.guard.Spelling;
import java.io.FileNotFoundException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.NodeTuple;

/**
 * Says where in its YAML a run of Flux has failed. The stack trace would show only Flux's own code.
 * Flux comes in the user's jars, so its classes and its parser's are known only by name.
 */
final class FluxFailure {
  static final String MAIN = "org.apache.storm.flux.Flux";

  private static final String NOT_TEXT = "\uFFFD";
  private static final Set<String> WITH_VALUE =
      Set.of("-f", "--filter", "-s", "--sleep", "-z", "--zookeeper");
  private static final Pattern UNKNOWN_KEY =
      Pattern.compile("Unable to find property '(.*)' on class: ([\\w.$]+)");
  private static final Pattern UNKNOWN_VALUE =
      Pattern.compile("Unable to find enum value '(.*)' for enum class: ([\\w.$]+)");
  private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{[^{}\\n]+}");

  private final UserProgram program;
  private final ClassLoader loader;
  private final boolean isResource;
  private final List<FluxFile> files = new ArrayList<>();
  private @Nullable String filter;

  private FluxFailure(UserProgram program, ClassLoader loader) {
    this.program = program;
    this.loader = loader;
    isResource = program.args().contains("-R") || program.args().contains("--resource");
    for (Iterator<String> words = program.args().iterator(); words.hasNext(); ) {
      String word = words.next();
      if (WITH_VALUE.contains(word) && words.hasNext()) {
        String value = words.next();
        filter = word.matches("-f|--filter") ? value : filter;
      } else if (!word.startsWith("-") && files.isEmpty()) {
        files.add(FluxFile.read(word, isResource, loader));
        files.addAll(files.get(0).includes(loader));
      }
    }
  }

  /** Empty unless the program is Flux, and names a file. */
  static Optional<FluxFailure> of(UserProgram program, ClassLoader loader) {
    return program.mainClass().equals(MAIN)
        ? Optional.of(new FluxFailure(program, loader)).filter(flux -> !flux.files.isEmpty())
        : Optional.empty();
  }

  /** Flux would run the topology with these values garbled, and say nothing. */
  Stream<String> garbledValues() {
    return files.stream()
        .flatMap(
            file ->
                file.scalars().stream()
                    .filter(scalar -> scalar.getValue().contains(NOT_TEXT))
                    .limit(1)
                    .map(scalar -> notUtf8(file.at(scalar))));
  }

  /** For this, Flux exits with no exception. */
  Optional<String> missingResource() {
    return files.stream()
        .filter(file -> file.text() == null)
        .findFirst()
        .filter(file -> isResource || !file.name().equals(files.get(0).name()))
        .map(file -> notInJars(file.name()));
  }

  /** Adds the place to what Storm or Gale has said against the topology. */
  String addSourceTo(String refusal) {
    for (FluxFile file : files) {
      for (NodeTuple entry :
          FluxFile.entriesOf(FluxFile.childOf(file.root(), "config").orElse(null))) {
        String key = FluxFile.textOf(entry.getKeyNode());
        if (key.contains(".") && mentions(refusal, key) && !refusal.contains(key + " is set in ")) {
          return "%s %s is set in %s.".formatted(refusal, key, file.at(entry.getKeyNode()));
        }
      }
    }
    return refusal.contains(" is set in ") ? refusal : files.get(0).name() + ": " + refusal;
  }

  String explain(Throwable error) {
    Throwable root = ExceptionUtils.getRootCause(error);
    if (root.getClass().getName().contains(".cli.")) {
      return "Flux cannot read its arguments. %s. '-- --help' lists them."
          .formatted(root.getMessage());
    }
    if (root instanceof FileNotFoundException && isThrownIn("FluxParser", root)) {
      return "Flux cannot read " + root.getMessage() + ". Check its path.";
    }
    return ofOwnCode(error, root)
        .or(() -> ofParser(error))
        .or(() -> ofPlaceholders(root))
        .or(() -> ofClass(root))
        .or(() -> new FluxFaults(files).first())
        .or(() -> new FluxFaults(files).unknownReference())
        .orElseGet(() -> ofAnyOther(root));
  }

  /** A constructor or a method that the file calls has thrown. */
  private Optional<String> ofOwnCode(Throwable error, Throwable root) {
    Throwable thrown =
        error instanceof InvocationTargetException && error.getCause() != null
            ? error.getCause()
            : error;
    List<StackTraceElement> frames =
        Arrays.stream(thrown.getStackTrace())
            .takeWhile(frame -> !frame.getClassName().equals(MAIN + "Builder"))
            .toList();
    return frames.stream()
        .filter(frame -> placeOf(frame.getClassName()).isPresent())
        .filter(frame -> !frame.getClassName().startsWith("java."))
        .reduce((inner, outer) -> outer)
        .map(
            frame ->
                "%s: %s threw %s. --verbose shows the stack trace."
                    .formatted(placeOf(frame.getClassName()).orElseThrow(), frame, root));
  }

  private Optional<String> ofParser(Throwable error) {
    List<Throwable> causes = ExceptionUtils.getThrowableList(error);
    if (causes.stream().noneMatch(cause -> cause.getClass().getName().contains(".snakeyaml."))) {
      return Optional.empty();
    }
    FluxFile file = files.get(0);
    String others = "";
    if (isThrownIn("FluxParser.processIncludes", error) && files.size() > 1) {
      file = files.get(1);
      others = files.size() == 2 ? "" : " The fault may be on that line of a later include.";
      // The parser's message quotes the line.
      for (FluxFile include : files.subList(1, files.size())) {
        if (quotes(error, include)) {
          file = include;
          others = "";
          break;
        }
      }
    }
    if (file.placeOfText("\0").isPresent()) {
      return Optional.of(notUtf8(file.name()));
    }
    Throwable marked = null;
    for (Throwable cause : causes) {
      marked = property(cause, "getProblemMark") == null ? marked : cause;
    }
    String invisible =
        file.placeOfText("\u00A0")
            .map(place -> " There is a no-break space in " + place + ", which is no space to YAML.")
            .orElse("");
    if (marked == null) {
      return Optional.of("%s: %s.%s".formatted(file.name(), firstLineOf(error), invisible));
    }
    return Optional.of(
        "%s: %s%s%s".formatted(file.atLine(lineOf(marked)), problemOf(marked), invisible, others));
  }

  private static boolean quotes(Throwable error, FluxFile file) {
    String text = file.text();
    Object snippet = property(property(error, "getProblemMark"), "get_snippet");
    return text != null
        && snippet != null
        && text.lines()
            .skip(lineOf(error) - 1L)
            .limit(1)
            .anyMatch(line -> !line.isBlank() && snippet.toString().contains(line.strip()));
  }

  private static int lineOf(Throwable marked) {
    return property(property(marked, "getProblemMark"), "getLine") instanceof Integer line
        ? line + 1
        : 1;
  }

  /** Not the exception's message, which quotes the line, and so maybe a secret. */
  private String problemOf(Throwable marked) {
    String problem =
        String.valueOf(property(marked, "getProblem")).lines().findFirst().orElse("").strip();
    Matcher key = UNKNOWN_KEY.matcher(problem);
    if (key.find()) {
      Stream<String> keys =
          classNamed(key.group(2)).stream()
              .flatMap(type -> Arrays.stream(type.getMethods()))
              .map(Method::getName)
              .filter(name -> name.startsWith("set"))
              .map(name -> StringUtils.uncapitalize(name.substring("set".length())));
      return "Flux has no key '%s' here.%s"
          .formatted(key.group(1), Spelling.didYouMean(key.group(1), keys));
    }
    Matcher value = UNKNOWN_VALUE.matcher(problem);
    if (value.find()) {
      List<String> known =
          classNamed(value.group(2)).stream()
              .flatMap(type -> Arrays.stream(type.getEnumConstants()).map(String::valueOf))
              .toList();
      return "'%s' is none of %s.%s"
          .formatted(
              value.group(1),
              String.join(", ", known),
              Spelling.didYouMean(value.group(1), known.stream()));
    }
    if (problem.contains("For input string")) {
      return problem.replaceFirst(".*For input string: (\".*\").*", "$1 is not a whole number.");
    }
    if (problem.matches(".*(No single argument|No suitable) constructor.*")
        || problem.matches(".*(cannot be cast|argument type mismatch).*")) {
      return "the value is not of the kind that Flux expects here: text, a list, or 'key: value' lines. Check the indentation, and the space after each colon and dash.";
    }
    return marked.getClass().getSimpleName().equals("ConstructorException")
        ? problem + "."
        : "not valid YAML: " + StringUtils.stripEnd(problem, ".") + ".";
  }

  private Optional<String> ofPlaceholders(Throwable root) {
    String properties = filter;
    if (properties != null && isResource && isThrownIn("FluxParser.parseProperties", root)) {
      return Optional.of(notInJars(properties));
    }
    if (!isThrownIn("FluxParser.getPropertyReplacement", root)) {
      return Optional.empty();
    }
    boolean fromEnvironment =
        program.args().contains("-e") || program.args().contains("--env-filter");
    for (FluxFile file : files) {
      Matcher found = PLACEHOLDER.matcher(String.valueOf(file.text()));
      while (found.find()) {
        String placeholder = found.group();
        boolean isVariable = placeholder.startsWith("${ENV-");
        if (properties == null ? !(isVariable && fromEnvironment) : placeholder.endsWith("]}")) {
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

  private Optional<String> ofClass(Throwable root) {
    String name = String.valueOf(root.getMessage()).replace('/', '.');
    if (root instanceof ClassNotFoundException) {
      String advice =
          new JarClasses(program.given().jars())
              .meantBy(name)
              .map(meant -> "Did you mean " + meant + "?")
              .orElse("Correct the name, or add its jar with --jars.");
      return Optional.of(
          "%s: the class %s is in none of the jars. %s".formatted(near(name), name, advice));
    }
    if (root instanceof NoSuchFieldException) {
      return Optional.of(
          "%s: its class has no public field '%s', nor a setter of that name for such a value."
              .formatted(near(name), name));
    }
    if (root instanceof NoSuchMethodException && name.endsWith(".<init>()")) {
      String type = StringUtils.substringBefore(name, ".<init>");
      return Optional.of(
          "%s: %s has no constructor without arguments. Give it constructorArgs."
              .formatted(near(type), type));
    }
    Matcher cast = Pattern.compile("class (\\S+) cannot be cast to class (\\S+)").matcher(name);
    return root instanceof ClassCastException && cast.find()
        ? Optional.of(
            "%s: %s is no %s.".formatted(near(cast.group(1)), cast.group(1), cast.group(2)))
        : Optional.empty();
  }

  private String ofAnyOther(Throwable root) {
    boolean isWorded = root instanceof IllegalArgumentException && root.getMessage() != null;
    // The arguments may be secret.
    String problem =
        (isWorded ? firstLineOf(root) : root.toString())
            .replaceFirst("(?s) with arguments .*", " with the arguments given")
            .replaceFirst("\\.$", "");
    String place =
        Pattern.compile("[\\w$]+(\\.[\\w$]+)+")
            .matcher(problem)
            .results()
            .flatMap(name -> placeOf(name.group()).stream())
            .findFirst()
            .orElse(files.get(0).name());
    return "%s: %s.%s"
        .formatted(place, problem, isWorded ? "" : " --verbose shows the stack trace.");
  }

  private Optional<String> placeOf(String word) {
    return files.stream().flatMap(file -> file.placeOf(word).stream()).findFirst();
  }

  private String near(String word) {
    return placeOf(word).orElse(files.get(0).name());
  }

  private Optional<Class<?>> classNamed(String name) {
    try {
      return Optional.of(Class.forName(name, false, loader));
    } catch (ClassNotFoundException | LinkageError e) {
      return Optional.empty();
    }
  }

  private static boolean mentions(String text, String key) {
    return Pattern.compile("(?<![\\w.])" + Pattern.quote(key) + "(?!\\.?\\w)").matcher(text).find();
  }

  private static boolean isThrownIn(String classAndMethod, Throwable error) {
    return Arrays.stream(error.getStackTrace())
        .anyMatch(frame -> frame.toString().contains("." + classAndMethod));
  }

  private static @Nullable Object property(@Nullable Object owner, String getter) {
    try {
      return owner == null ? null : MethodUtils.invokeMethod(owner, getter);
    } catch (ReflectiveOperationException hasNone) {
      return null;
    }
  }

  private static String firstLineOf(Throwable error) {
    return String.valueOf(error.getMessage()).lines().findFirst().orElse("");
  }

  private static String notUtf8(String place) {
    return place + ": this is not UTF-8 text, which Flux reads it as. Save it as UTF-8.";
  }

  private static String notInJars(String resource) {
    return "The resource %s is in none of the jars. Its path there starts with a slash."
        .formatted(resource);
  }
}
