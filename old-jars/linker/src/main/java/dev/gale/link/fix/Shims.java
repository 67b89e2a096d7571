package dev.gale.link.fix;

import dev.gale.bridge.StormVersion;
import dev.gale.link.classes.ClassBytes;
import dev.gale.link.classes.Jars;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** The stand-ins that gale-legacy has for old APIs, as its annotations describe them. */
public final class Shims {
  public static final String PACKAGE = "dev/gale/legacy/";

  /**
   * A static method, or the constructors of a class.
   *
   * @param subject the class of Storm's whose member it stands in for
   * @param lastNeededBy the last Storm that had the old form
   * @param changedMeaning whether the member still links, but did something else in Storm 0.x
   */
  record Shim(
      String owner,
      String name,
      String descriptor,
      String subject,
      StormVersion lastNeededBy,
      boolean changedMeaning) {}

  /** A static method that replaces the result of each {@code call} in the class {@code subject}. */
  record Filter(
      String owner,
      String name,
      String descriptor,
      String subject,
      String within,
      String call,
      StormVersion before) {}

  final List<Shim> replacements = new ArrayList<>();
  final List<Shim> bridges = new ArrayList<>();
  final List<Filter> filters = new ArrayList<>();

  /** By the class that each extends. */
  final Map<String, Shim> constructors = new HashMap<>();

  public Shims(Jars support) {
    support
        .classNames()
        .filter(name -> name.startsWith(PACKAGE))
        .sorted()
        .forEach(name -> ClassBytes.outline(support.read(name)).ifPresent(this::add));
  }

  private void add(ClassNode type) {
    for (AnnotationNode mark : marks(type.invisibleAnnotations, "Constructs")) {
      constructors.put(
          type.superName, new Shim(type.name, "<init>", "", type.superName, until(mark), false));
    }
    for (MethodNode method : type.methods) {
      List<AnnotationNode> all = method.invisibleAnnotations;
      marks(all, "Replaces").forEach(mark -> replacements.add(shim(type, method, mark)));
      marks(all, "Bridges").forEach(mark -> bridges.add(shim(type, method, mark)));
      for (AnnotationNode mark : marks(all, "Filters")) {
        String call = (String) valueOf(mark, "resultOf", "");
        StormVersion before =
            StormVersion.parse((String) valueOf(mark, "before", "2.x")).orElseThrow();
        String within = (String) valueOf(mark, "within", "");
        filters.add(
            new Filter(type.name, method.name, method.desc, subjectOf(mark), within, call, before));
      }
    }
  }

  private static Shim shim(ClassNode type, MethodNode method, AnnotationNode mark) {
    boolean changedMeaning = (Boolean) valueOf(mark, "changedMeaning", false);
    return new Shim(
        type.name, method.name, method.desc, subjectOf(mark), until(mark), changedMeaning);
  }

  private static String subjectOf(AnnotationNode mark) {
    return ((Type) valueOf(mark, "in", "")).getInternalName();
  }

  private static List<AnnotationNode> marks(@Nullable List<AnnotationNode> all, String name) {
    return Objects.requireNonNullElse(all, List.<AnnotationNode>of()).stream()
        .filter(mark -> mark.desc.equals("L" + PACKAGE + name + ";"))
        .toList();
  }

  private static StormVersion until(AnnotationNode mark) {
    return StormVersion.parse((String) valueOf(mark, "until", "")).orElseThrow();
  }

  private static Object valueOf(AnnotationNode mark, String element, Object byDefault) {
    int index = mark.values.indexOf(element);
    return index < 0 ? byDefault : mark.values.get(index + 1);
  }
}
