package dev.gale.link;

import dev.gale.bridge.StormVersion;
import dev.gale.link.Toolkit.Extra;
import dev.gale.link.classes.ClassBytes;
import dev.gale.link.classes.ClassSource;
import dev.gale.link.classes.Hierarchy;
import dev.gale.link.classes.Jars;
import dev.gale.link.fix.ClassRewriter;
import dev.gale.link.fix.Filters;
import dev.gale.link.fix.Renames;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.ClassNode;

/** A topology's jars as they are once linked against today's Storm. It runs none of their code. */
public final class Program implements AutoCloseable {
  private static final Pattern MAY_BE_SHADOWED =
      Pattern.compile("javax/|org/(w3c|xml|slf4j|apache/log)|com/codahale/");

  final Toolkit toolkit;
  final Jars own;
  final Survey survey;
  final Renames renames;
  final ClassRewriter rewriter;
  private final List<Extra> offered;

  private final Jars extras;
  private final Map<String, String> originalNames = new HashMap<>();
  private final Map<String, ClassRewriter.Result> rewritten = new ConcurrentHashMap<>();
  private final Map<String, Optional<ClassNode>> unconcerned = new ConcurrentHashMap<>();
  private final Generation generation;

  /**
   * Reads the jars, and keeps them open.
   *
   * @param given the version that the user has named
   */
  public Program(List<Path> jars, Toolkit toolkit, @Nullable StormVersion given)
      throws IOException {
    this.toolkit = toolkit;
    own = new Jars(jars);
    Optional<Generation> stated;
    try {
      survey = new Survey(own, toolkit);
      stated =
          given != null
              ? Optional.of(new Generation(given, "--storm-version"))
              : Generation.statedIn(own, survey);
      offered = extrasFor(survey, stated.filter(known -> known.version().major() == 1).isPresent());
      extras = new Jars(toolkit.jarsOf(offered));
    } catch (IOException | RuntimeException e) {
      own.close();
      throw e;
    }
    renames =
        new Renames(
            toolkit::provides,
            toolkit::isRemovedApi,
            name ->
                own.hasClass(name) && !survey.isReplaced(name) && !survey.isBundledLibrary(name));
    own.classNames()
        .filter(name -> !survey.isReplaced(name) && !isShadowed(name))
        .forEach(name -> originalNames.putIfAbsent(Renames.inNewPackage(name), name));
    rewriter =
        new ClassRewriter(
            renames, new Hierarchy(this::outline), toolkit.shims, survey.isFromBacktype());
    survey.concerned.parallelStream()
        .forEach(
            name ->
                Optional.ofNullable(own.read(name))
                    .flatMap(rewriter::rewrite)
                    .ifPresent(result -> rewritten.put(name, result)));
    generation = stated.orElseGet(this::guessGeneration);
  }

  /** Fat jars carry copies of XML and logging APIs, which never get loaded. */
  private boolean isShadowed(String name) {
    return MAY_BE_SHADOWED.matcher(name).lookingAt()
        && (toolkit.platform.hasClass(name) || ClassSource.HOST.read(name) != null);
  }

  private static List<Extra> extrasFor(Survey survey, boolean isForStorm1) {
    List<Extra> extras = new ArrayList<>(List.of(Extra.SUPPORT, Extra.REMOVED));
    if (isForStorm1) {
      extras.add(Extra.STATE);
    }
    if (survey.isFromBacktype()) {
      extras.add(Extra.LIBRARIES);
    }
    if (survey.lacksClojure()) {
      extras.add(Extra.CLOJURE);
    }
    if (survey.lacksJaxb()) {
      extras.add(Extra.JAXB);
    }
    return extras;
  }

  /** What must go behind the jars. */
  List<Extra> neededExtras() {
    return offered.stream().filter(extra -> needsRewriting() || extra == Extra.JAXB).toList();
  }

  /** The classes that take the place of Storm's own. */
  Map<String, byte[]> overrides() {
    Map<String, byte[]> classes =
        Filters.apply(toolkit.shims, toolkit.platform, generation.version());
    toolkit
        .oldState
        .classNames()
        .filter(this::isOldStateClass)
        .forEach(name -> classes.put(name, Objects.requireNonNull(toolkit.oldState.read(name))));
    return classes;
  }

  private boolean isOldStateClass(String name) {
    return offered.contains(Extra.STATE)
        && name.startsWith(Renames.STORM)
        && toolkit.oldState.hasClass(name);
  }

  private Generation guessGeneration() {
    if (survey.isFromBacktype()) {
      return new Generation(StormVersion.anyOf(0), "its package names");
    }
    return rewritten.values().stream()
        .flatMap(result -> result.changes().builtForAtMost().stream())
        .filter(survey::fits)
        .reduce((a, b) -> a.isBefore(b) ? a : b)
        .map(Generation::atMost)
        .orElse(Generation.UNKNOWN);
  }

  public Generation generation() {
    return generation;
  }

  public Hierarchy hierarchy() {
    return rewriter.hierarchy();
  }

  /** Whether the jars cannot run as they are. */
  public boolean needsRewriting() {
    return survey.hasOldKryo
        || generation.version().readsJsonNumbersAsLong()
        || rewritten.values().stream().anyMatch(result -> result.changes().hasAny());
  }

  /** The user's classes, under their new names. */
  public Set<String> classes() {
    return originalNames.keySet();
  }

  public Stream<String> files() {
    return own.names();
  }

  public byte @Nullable [] readFile(String name) {
    return own.readFile(name);
  }

  /** The name that one of {@link #classes} has in its jar. */
  public String originalName(String name) {
    return originalNames.getOrDefault(name, name);
  }

  /** Whether one of {@link #classes} names Storm or Kryo, or extends a class that does. */
  public boolean isConcerned(String name) {
    return survey.concerned.contains(originalName(name));
  }

  /** The classes that may have a {@code main}, under their new names. */
  public Stream<String> possibleMains() {
    return survey.withMain.stream().map(Renames::inNewPackage).sorted();
  }

  /** One of {@link #classes} with its code, as it will run. */
  public Optional<ClassNode> code(String name) {
    ClassRewriter.Result result = rewritten.get(originalName(name));
    return result != null
        ? Optional.of(result.type())
        : unconcerned.computeIfAbsent(name, n -> ClassBytes.whole(own.read(originalName(name))));
  }

  /** In the order of the topology's class loader. */
  private Optional<ClassNode> outline(String name) {
    boolean isOwnKryo = name.startsWith("com/esotericsoftware/") && originalNames.containsKey(name);
    Optional<ClassNode> given =
        isOwnKryo
            ? Optional.empty()
            : ClassBytes.outline(
                (isOldStateClass(name) ? toolkit.oldState : toolkit.platform).read(name));
    return given
        .or(() -> ClassBytes.outline(ClassSource.HOST.read(name)))
        .or(
            () ->
                ClassBytes.outline(
                        originalNames.containsKey(name)
                            ? own.read(originalName(name))
                            : extras.read(name))
                    .map(original -> ClassRewriter.renamed(original, renames)));
  }

  @Override
  public void close() {
    try (own) {
      extras.close();
    }
  }
}
