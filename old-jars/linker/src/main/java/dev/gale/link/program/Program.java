package dev.gale.link.program;

import dev.gale.bridge.StormVersion;
import dev.gale.link.classes.ClassBytes;
import dev.gale.link.classes.ClassSource;
import dev.gale.link.classes.Hierarchy;
import dev.gale.link.classes.Jars;
import dev.gale.link.fix.ClassRewriter;
import dev.gale.link.fix.Filters;
import dev.gale.link.fix.Relocation;
import dev.gale.link.fix.Renames;
import dev.gale.link.program.LinkTarget.Extra;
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

  final LinkTarget linkTarget;
  final Jars own;
  final JarScan scan;
  final Renames renames;
  final ClassRewriter rewriter;
  final OwnLibraries libraries;
  private final Hierarchy hierarchy;
  private final List<Extra> offered;

  private final Jars extras;
  private final Map<String, String> originalNames = new HashMap<>();
  private final Map<String, ClassRewriter.Result> rewritten = new ConcurrentHashMap<>();
  private final Map<String, Optional<ClassNode>> unconcerned = new ConcurrentHashMap<>();
  private final DetectedVersion detectedVersion;

  /**
   * Reads the jars, and keeps them open.
   *
   * @param given the version that the user has named
   */
  public Program(List<Path> jars, LinkTarget linkTarget, @Nullable StormVersion given)
      throws IOException {
    this.linkTarget = linkTarget;
    own = new Jars(jars);
    Optional<DetectedVersion> stated;
    try {
      scan = new JarScan(own, linkTarget);
      stated =
          given != null
              ? Optional.of(new DetectedVersion(given, "--storm-version"))
              : DetectedVersion.statedIn(own, scan);
      offered = extrasFor(scan, stated.filter(known -> known.version().major() == 1).isPresent());
      extras = new Jars(linkTarget.jarsOf(offered));
    } catch (IOException | RuntimeException e) {
      own.close();
      throw e;
    }
    renames =
        new Renames(
            linkTarget::provides,
            linkTarget::isRemovedApi,
            name -> own.hasClass(name) && !scan.isReplaced(name) && !scan.isBundledLibrary(name));
    own.classNames()
        .filter(name -> !scan.isReplaced(name) && !isShadowed(name))
        .forEach(name -> originalNames.putIfAbsent(Renames.inNewPackage(name), name));
    rewriter =
        new ClassRewriter(
            renames,
            new Hierarchy(name -> outline(name, OwnLibraries.NONE)),
            linkTarget.shims,
            scan.isFromBacktype());
    scan.concerned.parallelStream()
        .forEach(
            name ->
                Optional.ofNullable(own.read(name))
                    .flatMap(rewriter::rewrite)
                    .ifPresent(result -> rewritten.put(name, result)));
    detectedVersion = stated.orElseGet(this::guessVersion);
    // Only now, as the version may follow from what had to be rewritten.
    libraries = OwnLibraries.in(own, detectedVersion.version());
    own.classNames().filter(libraries::cover).forEach(name -> originalNames.put(name, name));
    hierarchy = new Hierarchy(name -> outline(name, libraries));
  }

  /** Fat jars carry copies of XML and logging APIs, which never get loaded. */
  private boolean isShadowed(String name) {
    return MAY_BE_SHADOWED.matcher(name).lookingAt()
        && (linkTarget.platform.hasClass(name) || ClassSource.HOST.read(name) != null);
  }

  private static List<Extra> extrasFor(JarScan scan, boolean isForStorm1) {
    List<Extra> extras = new ArrayList<>(List.of(Extra.SUPPORT, Extra.REMOVED));
    if (isForStorm1) {
      extras.add(Extra.STATE);
    }
    if (scan.isFromBacktype()) {
      extras.add(Extra.LIBRARIES);
    }
    if (scan.lacksClojure()) {
      extras.add(Extra.CLOJURE);
    }
    if (scan.lacksJaxb()) {
      extras.add(Extra.JAXB);
    }
    return extras;
  }

  /** What must go behind the jars. */
  public List<Extra> neededExtras() {
    return offered.stream().filter(extra -> needsRewriting() || extra == Extra.JAXB).toList();
  }

  /** The classes that take the place of Storm's own. */
  Map<String, byte[]> overrides() {
    Map<String, byte[]> classes =
        Filters.apply(linkTarget.shims, linkTarget.platform, detectedVersion.version());
    linkTarget
        .oldState
        .classNames()
        .filter(this::isOldStateClass)
        .forEach(name -> classes.put(name, Objects.requireNonNull(linkTarget.oldState.read(name))));
    return classes;
  }

  private boolean isOldStateClass(String name) {
    return offered.contains(Extra.STATE)
        && name.startsWith(Renames.STORM)
        && linkTarget.oldState.hasClass(name);
  }

  private DetectedVersion guessVersion() {
    if (scan.isFromBacktype()) {
      return new DetectedVersion(StormVersion.anyOf(0), "its package names");
    }
    return rewritten.values().stream()
        .flatMap(result -> result.changes().builtForAtMost().stream())
        .filter(version -> version.isBefore(3, 0) && scan.fits(version))
        .reduce((a, b) -> a.isBefore(b) ? a : b)
        .map(DetectedVersion::atMost)
        .orElse(DetectedVersion.UNKNOWN);
  }

  public DetectedVersion detectedVersion() {
    return detectedVersion;
  }

  public Hierarchy hierarchy() {
    return hierarchy;
  }

  /** Whether the jars cannot run as they are. */
  public boolean needsRewriting() {
    return scan.hasOldKryo
        || !libraries.isEmpty()
        || detectedVersion.version().readsJsonNumbersAsLong()
        || rewritten.values().stream().anyMatch(result -> result.changes().hasAny());
  }

  /** The classes that may need rewriting and cannot be parsed, under their names in the jars. */
  public List<String> unreadableClasses() {
    Relocation relocation = libraries.relocation();
    Stream<String> toRelocate =
        relocation.isEmpty()
            ? Stream.empty()
            : own.classNames()
                .filter(name -> relocation.concerns(Objects.requireNonNull(own.read(name))))
                .filter(name -> ClassBytes.whole(own.read(name)).isEmpty());
    return Stream.concat(
            scan.concerned.stream().filter(name -> !rewritten.containsKey(name)), toRelocate)
        .map(name -> name.replace('/', '.'))
        .distinct()
        .sorted()
        .toList();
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
    return scan.concerned.contains(originalName(name));
  }

  /** The classes that may have a {@code main}, under their new names. */
  public Stream<String> possibleMains() {
    return scan.withMain.stream().map(Renames::inNewPackage).sorted();
  }

  /** One of {@link #classes} with its code, as it will run. */
  public Optional<ClassNode> code(String name) {
    ClassRewriter.Result result = rewritten.get(originalName(name));
    return result != null
        ? Optional.of(result.type())
        : unconcerned.computeIfAbsent(name, n -> ClassBytes.whole(own.read(originalName(name))));
  }

  /** In the order of the topology's class loader. */
  private Optional<ClassNode> outline(String name, OwnLibraries kept) {
    boolean isOwnKryo = name.startsWith("com/esotericsoftware/") && originalNames.containsKey(name);
    Optional<ClassNode> given =
        isOwnKryo || kept.cover(name)
            ? Optional.empty()
            : ClassBytes.outline(
                (isOldStateClass(name) ? linkTarget.oldState : linkTarget.platform).read(name));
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
