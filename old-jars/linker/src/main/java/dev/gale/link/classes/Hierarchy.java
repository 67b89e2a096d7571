package dev.gale.link.classes;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;

/** Finds classes and their members as the JVM would, without loading any. Thread-safe. */
public final class Hierarchy {
  /** A method, and the class that declares it. */
  public record Declared(ClassNode owner, MethodNode method) {
    public boolean is(int access) {
      return (method.access & access) != 0;
    }
  }

  private final Function<String, Optional<ClassNode>> source;
  private final Map<String, Optional<ClassNode>> classes = new ConcurrentHashMap<>();
  private final Map<String, Ancestry> ancestries = new ConcurrentHashMap<>();

  /**
   * A class, its superclasses and then its interfaces; the names include those that are missing.
   */
  private record Ancestry(List<ClassNode> found, Set<String> names) {}

  public Hierarchy(Function<String, Optional<ClassNode>> source) {
    this.source = source;
  }

  public Optional<ClassNode> find(String name) {
    return classes.computeIfAbsent(name, source);
  }

  /** The class itself comes first, and superclasses before interfaces. */
  public List<ClassNode> ancestors(String name) {
    return ancestry(name).found();
  }

  /** False if the class or one of its ancestors is missing, so that its members are not known. */
  public boolean isWhole(String name) {
    return missingAncestor(name).isEmpty();
  }

  /** The class itself counts as its first ancestor. */
  public Optional<String> missingAncestor(String name) {
    Ancestry ancestry = ancestry(name);
    return ancestry.found().size() == ancestry.names().size()
        ? Optional.empty()
        : ancestry.names().stream().filter(ancestor -> find(ancestor).isEmpty()).findFirst();
  }

  public boolean isSubtype(String name, String ancestor) {
    return ancestor.equals("java/lang/Object") || ancestry(name).names().contains(ancestor);
  }

  public boolean isInterface(String name) {
    return find(name).filter(type -> (type.access & Opcodes.ACC_INTERFACE) != 0).isPresent();
  }

  /** The methods of that name which a class declares or inherits, nearest first. */
  public Stream<Declared> methods(String owner, String name) {
    return ancestors(owner).stream()
        .limit(name.equals("<init>") ? 1 : Long.MAX_VALUE)
        .flatMap(
            type ->
                type.methods.stream()
                    .filter(method -> method.name.equals(name))
                    .map(method -> new Declared(type, method)));
  }

  public Optional<Declared> method(String owner, String name, String descriptor) {
    return methods(owner, name).filter(found -> found.method().desc.equals(descriptor)).findFirst();
  }

  /** Whether a call of this method on an instance of {@code owner} would find a body. */
  public boolean isImplemented(String owner, String name, String descriptor) {
    return methods(owner, name)
        .anyMatch(m -> m.method().desc.equals(descriptor) && !m.is(Opcodes.ACC_ABSTRACT));
  }

  public Optional<FieldNode> field(String owner, String name, String descriptor) {
    return ancestors(owner).stream()
        .flatMap(type -> type.fields.stream())
        .filter(field -> field.name.equals(name) && field.desc.equals(descriptor))
        .findFirst();
  }

  private Ancestry ancestry(String name) {
    return ancestries.computeIfAbsent(name, this::trace);
  }

  private Ancestry trace(String name) {
    Set<String> names = new LinkedHashSet<>();
    List<ClassNode> found = new ArrayList<>();
    String next = name;
    while (next != null && names.add(next)) {
      Optional<ClassNode> type = find(next);
      type.ifPresent(found::add);
      next = type.map(known -> known.superName).orElse(null);
    }
    for (int i = 0; i < found.size(); i++) {
      for (String implemented : found.get(i).interfaces) {
        if (names.add(implemented)) {
          find(implemented).ifPresent(found::add);
        }
      }
    }
    return new Ancestry(found, names);
  }
}
