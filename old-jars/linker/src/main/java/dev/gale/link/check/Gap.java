package dev.gale.link.check;

import dev.gale.link.fix.Renames;
import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.objectweb.asm.Type;

/**
 * Something that a class needs and would not find.
 *
 * @param what a class or member, as in Java
 * @param user the class that needs it
 */
public record Gap(Kind kind, String what, String user) {
  private static final Pattern JDK = Pattern.compile("(javax?|jdk|sun|com/sun|org/omg)/");

  /** Packages with those names that have never been part of the JDK. */
  private static final Pattern NOT_JDK =
      Pattern.compile(
          "javax/(servlet|jms|mail|inject|persistence|validation|ws|el|enterprise|cache|resource|ejb"
              + "|json|websocket|faces|interceptor|annotation/(Nonnull|Nullable|concurrent|meta))"
              + "|com/sun/(jersey|jna|jdmk|xml/(?!internal)|istack/(?!internal))");

  /** Storm's modules that go in a topology's jar. */
  private static final Pattern ADD_ON =
      Pattern.compile(Renames.STORM + "(flux|kafka|" + Usage.STORES + ")/");

  /** Who used to provide it. */
  public enum Kind {
    STORM,
    JDK,
    LIBRARY,
    /** The jar has it, in a version that fails on today's JDK. */
    OUTDATED
  }

  static Gap ofClass(String name, String user) {
    return new Gap(kindOf(name), dotted(name), dotted(user));
  }

  static Gap ofHiddenClass(String name, String user) {
    return new Gap(Kind.JDK, dotted(name) + " (no longer exported)", dotted(user));
  }

  static Gap of(Kind kind, String what, String user) {
    return new Gap(kind, what, dotted(user));
  }

  /** {@code provider} is the class that should have had the member. */
  static Gap ofMember(String provider, String name, String descriptor, String user) {
    String parameters =
        descriptor.startsWith("(")
            ? Arrays.stream(Type.getArgumentTypes(descriptor))
                .map(type -> type.getClassName().replaceFirst(".*\\.", ""))
                .collect(Collectors.joining(", ", "(", ")"))
            : "";
    String member = name.equals("<init>") ? "" : "." + name;
    return new Gap(kindOf(provider), dotted(provider) + member + parameters, dotted(user));
  }

  static boolean isStorms(String className) {
    return className.startsWith(Renames.STORM) || className.startsWith("com/esotericsoftware/");
  }

  private static Kind kindOf(String className) {
    if (isStorms(className) && !ADD_ON.matcher(className).lookingAt()) {
      return Kind.STORM;
    }
    return JDK.matcher(className).lookingAt() && !NOT_JDK.matcher(className).lookingAt()
        ? Kind.JDK
        : Kind.LIBRARY;
  }

  private static String dotted(String name) {
    return name.replace('/', '.');
  }

  @Override
  public String toString() {
    return what + ", in " + user;
  }
}
