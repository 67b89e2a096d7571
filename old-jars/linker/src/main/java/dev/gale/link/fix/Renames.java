package dev.gale.link.fix;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Today's names for the classes of older Storms and of the libraries that they shaded. */
public final class Renames {
  public static final String STORM = "org/apache/storm/";
  private static final String SHADE = STORM + "shade/";

  private record Move(String from, String to) {}

  /** Whatever is in these packages moves, the user's own classes too. */
  private static final List<Move> PACKAGES =
      List.of(new Move("backtype/storm/", STORM), new Move("storm/trident/", STORM + "trident/"));

  /** These move only if the old Storm owned the class, and it exists at the new place. */
  private static final List<Move> LIBRARIES =
      List.of(
          new Move("org/apache/thrift7/", STORM + "thrift/"),
          new Move(STORM + "guava/", SHADE + "com/google/common/"),
          new Move(STORM + "curator/", SHADE + "org/apache/curator/"),
          new Move(STORM + "zookeeper/", SHADE + "org/apache/zookeeper/"),
          new Move(STORM + "jute/", SHADE + "org/apache/jute/"),
          new Move(STORM + "commons/", SHADE + "org/apache/commons/"),
          new Move(SHADE, ""),
          new Move("com/esotericsoftware/shaded/org/objenesis/", "org/objenesis/"),
          new Move(
              "com/esotericsoftware/kryo/Kryo$DefaultInstantiatorStrategy",
              "com/esotericsoftware/kryo/util/DefaultInstantiatorStrategy"));

  private static final Pattern DOTTED_NAME =
      Pattern.compile("(?<![\\w.$])(?:backtype\\.storm|storm\\.trident)(?:\\.[\\w$]+)+");

  private final Predicate<String> isProvided;
  private final Predicate<String> isRemoved;
  private final Predicate<String> isUsersOwn;
  private final Map<String, String> known = new ConcurrentHashMap<>();

  /**
   * Each takes an internal name.
   *
   * @param isProvided whether Gale has that class
   * @param isRemoved whether Gale has it only for old jars
   * @param isUsersOwn whether the user's jars have it, other than in a bundled Storm
   */
  public Renames(
      Predicate<String> isProvided, Predicate<String> isRemoved, Predicate<String> isUsersOwn) {
    this.isRemoved = isRemoved;
    this.isProvided = isProvided;
    this.isUsersOwn = isUsersOwn;
  }

  /** For a class or any other file. */
  public static String inNewPackage(String path) {
    for (Move move : PACKAGES) {
      if (path.startsWith(move.from())) {
        return move.to() + path.substring(move.from().length());
      }
    }
    return path;
  }

  /** Where Storm 0.x had one of today's classes. */
  public static String inOldPackage(String name) {
    return PACKAGES.stream()
        .filter(move -> name.startsWith(move.to()))
        .max(Comparator.comparingInt(move -> move.to().length()))
        .map(move -> move.from() + name.substring(move.to().length()))
        .orElse(name);
  }

  public String ofClass(String name) {
    return known.computeIfAbsent(name, this::find);
  }

  boolean isRemovedApi(String oldName) {
    return isRemoved.test(ofClass(oldName)) && !isUsersOwn.test(oldName);
  }

  private String find(String oldName) {
    String name = inNewPackage(oldName);
    for (Move move : LIBRARIES) {
      if (name.startsWith(move.from()) && !isProvided.test(name) && !isUsersOwn.test(oldName)) {
        String moved = move.to() + name.substring(move.from().length());
        if (isProvided.test(moved)) {
          return moved;
        }
      }
    }
    return name;
  }

  /** Renames the classes that a text names. A setting's key may look like one, and stays. */
  public String inText(String text) {
    return DOTTED_NAME
        .matcher(text)
        .replaceAll(
            found -> {
              String name = found.group().replace('.', '/');
              boolean isClass = isUsersOwn.test(name) || isProvided.test(ofClass(name));
              return Matcher.quoteReplacement((isClass ? ofClass(name) : name).replace('/', '.'));
            });
  }
}
