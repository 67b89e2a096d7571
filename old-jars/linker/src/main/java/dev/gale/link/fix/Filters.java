package dev.gale.link.fix;

import dev.gale.bridge.StormVersion;
import dev.gale.link.classes.ClassBytes;
import dev.gale.link.classes.ClassSource;
import java.util.HashMap;
import java.util.Map;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Patches the few classes of Storm's own that must treat an old jar differently. */
public final class Filters {
  private Filters() {}

  /** The patched class files, by the classes' names. */
  public static Map<String, byte[]> apply(Shims shims, ClassSource platform, StormVersion version) {
    Map<String, byte[]> patched = new HashMap<>();
    for (Shims.Filter filter : shims.filters) {
      if (version.isBefore(filter.before()) || filter.before().equals(StormVersion.anyOf(2))) {
        byte[] bytes = patched.getOrDefault(filter.subject(), platform.read(filter.subject()));
        ClassNode type = ClassBytes.whole(bytes).orElseThrow();
        if (type.methods.stream().mapToInt(method -> insert(filter, method, version)).sum() == 0) {
          throw new IllegalStateException(type.name + " no longer calls " + filter.call());
        }
        patched.put(type.name, new ClassRewriter.Result(type, new Changes()).toBytes());
      }
    }
    return patched;
  }

  /** Returns how many calls it has filtered. */
  private static int insert(Shims.Filter filter, MethodNode method, StormVersion version) {
    if (!filter.within().isEmpty() && !filter.within().equals(method.name)) {
      return 0;
    }
    int calls = 0;
    for (AbstractInsnNode instruction : method.instructions.toArray()) {
      if (instruction instanceof MethodInsnNode call && call.name.equals(filter.call())) {
        InsnList after = new InsnList();
        if (!filter.within().isEmpty()) {
          after.add(new LdcInsnNode(version.toString()));
          after.add(new VarInsnNode(Opcodes.ALOAD, 0));
        }
        after.add(
            new MethodInsnNode(
                Opcodes.INVOKESTATIC, filter.owner(), filter.name(), filter.descriptor()));
        after.add(
            new TypeInsnNode(Opcodes.CHECKCAST, Type.getReturnType(call.desc).getInternalName()));
        method.instructions.insert(call, after);
        calls++;
      }
    }
    return calls;
  }
}
