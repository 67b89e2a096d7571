package dev.gale.link.program;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.gale.bridge.StormVersion;
import dev.gale.link.classes.ClassBytes;
import dev.gale.link.classes.Jars;
import dev.gale.link.fix.Renames;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;

/** One quick pass over every class of some jars, to find the few that have to do with Storm. */
final class JarScan {
  private static final Pattern SHADED_LIBRARY =
      Pattern.compile(
          "org/apache/(thrift7|storm/(shade|guava|curator|zookeeper|netty|http|jute|thrift|commons))/");
  private static final Pattern KRYO = Pattern.compile("com/esotericsoftware/|org/objenesis/");
  private static final Pattern CLOJURE_FUNCTION =
      Pattern.compile("org/apache/storm/(.*/)?[a-z][^/]*");
  private static final Pattern NAMES_STORM = Pattern.compile("(apache|backtype)/storm/");
  private static final List<String> BACKTYPE = List.of("backtype/storm/", "storm/trident/");

  /** A {@code prepare} or {@code open} that would not have compiled before Storm 2. */
  private static final List<String> TYPED_CONFIG =
      Stream.of("task/OutputCollector;)V", "spout/SpoutOutputCollector;)V")
          .map(
              last ->
                  "(Ljava/util/Map<Ljava/lang/String;Ljava/lang/Object;>;Lorg/apache/storm/task/TopologyContext;Lorg/apache/storm/"
                      + last)
          .toList();

  /** Whether the jars hold a Storm of their own. */
  final boolean bundlesStorm;

  /**
   * Whether the jars bundle a Kryo that is too old for today's Storm, which would otherwise load
   * it.
   */
  final boolean hasOldKryo;

  /** The classes that name Storm or Kryo, and their subclasses. */
  final Set<String> concerned = ConcurrentHashMap.newKeySet();

  final Set<String> withMain = ConcurrentHashMap.newKeySet();
  private final Set<String> usingBacktype = ConcurrentHashMap.newKeySet();
  private final Set<String> usingApache = ConcurrentHashMap.newKeySet();
  private final Map<String, List<String>> supertypes = new ConcurrentHashMap<>();
  private final Jars jars;
  private final LinkTarget linkTarget;
  private volatile boolean hasTypedConfig;
  private volatile boolean usesJaxb;
  private volatile boolean usesClojure;

  JarScan(Jars jars, LinkTarget linkTarget) {
    this.jars = jars;
    this.linkTarget = linkTarget;
    bundlesStorm =
        Stream.of("backtype/storm/", Renames.STORM)
            .anyMatch(root -> jars.hasClass(root + "topology/TopologyBuilder"));
    hasOldKryo =
        jars.hasClass("com/esotericsoftware/kryo/Kryo")
            && !jars.hasClass("com/esotericsoftware/kryo/util/DefaultInstantiatorStrategy");
    jars.classNames().toList().parallelStream()
        .filter(name -> !isReplaced(name) && !isBundledLibrary(name))
        .forEach(this::inspect);
    addSubclasses();
  }

  /** Whether Gale's own class takes the place of this one, or Gale has no use for it. */
  boolean isReplaced(String className) {
    if (KRYO.matcher(className).lookingAt()) {
      return hasOldKryo;
    }
    String name = Renames.inNewPackage(className);
    if (!name.startsWith(Renames.STORM)) {
      return false;
    }
    String outermost = name.split("\\$", 2)[0];
    return linkTarget.platform.hasClass(outermost)
        || (bundlesStorm
            && (linkTarget.support.hasClass(outermost)
                || CLOJURE_FUNCTION.matcher(outermost).matches()));
  }

  boolean isBundledLibrary(String className) {
    return bundlesStorm && SHADED_LIBRARY.matcher(className).lookingAt();
  }

  private void inspect(String name) {
    byte[] bytes = jars.read(name);
    ClassReader reader = ClassBytes.reader(bytes).orElse(null);
    if (bytes == null) {
      return;
    }
    if (reader == null) {
      if (NAMES_STORM.matcher(new String(bytes, ISO_8859_1)).find()) {
        concerned.add(name); // So that it is reported.
      }
      return;
    }
    String constants = ClassBytes.constants(bytes, reader);
    if (constants.contains("storm")) {
      if (BACKTYPE.stream().anyMatch(constants.replace(Renames.STORM, "")::contains)) {
        usingBacktype.add(name);
      } else if (constants.contains(Renames.STORM + "t")) { // topology, task, tuple or trident
        usingApache.add(name);
      }
      if (Stream.of(Renames.STORM, "backtype", "storm/trident/", "storm.trident.")
          .anyMatch(constants::contains)) {
        concerned.add(name);
      }
    }
    if (constants.contains("com/esotericsoftware/") && !KRYO.matcher(name).lookingAt()) {
      concerned.add(name);
    }
    if (constants.contains("\0\4main") && constants.contains("([Ljava/lang/String;)V")) {
      withMain.add(name);
    }
    if (!hasTypedConfig && TYPED_CONFIG.stream().anyMatch(constants::contains)) {
      hasTypedConfig = true;
    }
    if (!usesJaxb && constants.contains("javax/xml/bind/")) {
      usesJaxb = true;
    }
    if (!usesClojure && constants.contains("clojure/lang/")) {
      usesClojure = true;
    }
    List<String> parents = new ArrayList<>(List.of(reader.getInterfaces()));
    Stream.ofNullable(reader.getSuperName()).forEach(parents::add);
    parents.removeIf(parent -> parent.startsWith("java/"));
    if (!parents.isEmpty()) {
      supertypes.put(name, parents);
    }
  }

  private void addSubclasses() {
    Set<String> added = concerned;
    while (!added.isEmpty()) {
      Set<String> parents = added;
      Set<String> children = new HashSet<>();
      supertypes.forEach(
          (name, own) -> {
            if (!concerned.contains(name) && own.stream().anyMatch(parents::contains)) {
              children.add(name);
            }
          });
      concerned.addAll(children);
      added = children;
    }
  }

  /** By majority, since a newer jar may bundle an unused library for Storm 0.x. */
  boolean isFromBacktype() {
    return usingBacktype.size() > usingApache.size();
  }

  /** Whether the classes could have been built for that Storm. */
  boolean fits(StormVersion version) {
    return version.isBefore(1, 0) == isFromBacktype() && !(hasTypedConfig && version.major() == 1);
  }

  boolean lacksJaxb() {
    return usesJaxb && !jars.hasClass("javax/xml/bind/JAXBContext");
  }

  boolean lacksClojure() {
    return usesClojure && !jars.hasClass("clojure/lang/RT");
  }
}
