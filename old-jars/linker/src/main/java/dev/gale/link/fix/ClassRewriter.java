package dev.gale.link.fix;

import dev.gale.bridge.StormVersion;
import dev.gale.link.classes.ClassBytes;
import dev.gale.link.classes.Hierarchy;
import java.util.Optional;
import java.util.Set;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.commons.SerialVersionUIDAdder;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Makes a class link against today's Storm. A fix is set off by what is missing, never by a guess
 * at the version. Thread-safe.
 *
 * @param hierarchy of the classes under their new names
 * @param isFromBacktype whether names that are computed at run time may be old ones
 */
public record ClassRewriter(
    Renames renames, Hierarchy hierarchy, Shims shims, boolean isFromBacktype) {
  private static final Set<String> LOOK_UPS =
      Set.of(
          "java/lang/Class.forName(Ljava/lang/String;)Ljava/lang/Class;",
          "java/lang/ClassLoader.loadClass(Ljava/lang/String;)Ljava/lang/Class;");

  /** A class under its new name. */
  public record Result(ClassNode type, Changes changes) {
    public byte[] toBytes() {
      ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
      type.accept(writer);
      return writer.toByteArray();
    }
  }

  /** Empty if the bytes are not a class. */
  public Optional<Result> rewrite(byte[] classFile) {
    return ClassBytes.whole(classFile).map(this::rewrite);
  }

  private Result rewrite(ClassNode original) {
    Changes changes = new Changes();
    ClassNode type = new ClassNode();
    var renaming = new ClassRemapper(type, remapper(renames, changes));
    original.accept(keepingSerialId(original, renames.ofClass(original.name), hierarchy, renaming));

    new CallSites(hierarchy, shims, type, changes, isFromBacktype).mend();
    new Bridges(hierarchy, shims, type, changes).add();
    if (isFromBacktype) {
      type.methods.forEach(method -> renameLookUps(method, changes));
    }
    return new Result(type, changes);
  }

  /**
   * Objects that the old cluster stored must stay readable, and the default id follows the names.
   */
  static ClassVisitor keepingSerialId(
      ClassNode type, String nameInHierarchy, Hierarchy hierarchy, ClassVisitor renaming) {
    boolean hasSerialId =
        (type.access & Opcodes.ACC_INTERFACE) == 0
            && hierarchy.isSubtype(nameInHierarchy, "java/io/Serializable");
    return hasSerialId ? new SerialVersionUIDAdder(renaming) : renaming;
  }

  /** With nothing changed but its names. */
  public static ClassNode renamed(ClassNode original, Renames renames) {
    ClassNode type = new ClassNode();
    original.accept(new ClassRemapper(type, remapper(renames, new Changes())));
    return type;
  }

  /** For names that come from outside the jar, as in a Flux file. */
  private static void renameLookUps(MethodNode method, Changes changes) {
    for (AbstractInsnNode instruction : method.instructions.toArray()) {
      if (instruction instanceof MethodInsnNode call
          && LOOK_UPS.contains(call.owner + "." + call.name + call.desc)) {
        method.instructions.insertBefore(
            call,
            new MethodInsnNode(
                Opcodes.INVOKESTATIC,
                Shims.PACKAGE + "OldNames",
                "ofClass",
                "(Ljava/lang/String;)Ljava/lang/String;"));
        changes.note();
      }
    }
  }

  private static Remapper remapper(Renames renames, Changes changes) {
    return new Remapper(Opcodes.ASM9) {
      @Override
      public String map(String name) {
        if (renames.isRemovedApi(name)) {
          changes.note(StormVersion.anyOf(1));
        }
        return noting(name, renames.ofClass(name));
      }

      @Override
      public Object mapValue(Object value) {
        return value instanceof String text && text.contains("storm.")
            ? noting(text, renames.inText(text))
            : super.mapValue(value);
      }

      private String noting(String before, String after) {
        if (!before.equals(after)) {
          changes.note();
        }
        return after;
      }
    };
  }
}
