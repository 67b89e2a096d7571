package dev.gale.runtime.trident;

import dev.gale.runtime.patch.ClassPatch;
import java.util.HashMap;
import org.apache.storm.shade.org.objectweb.asm.ClassVisitor;
import org.apache.storm.shade.org.objectweb.asm.MethodVisitor;
import org.apache.storm.shade.org.objectweb.asm.Opcodes;
import org.apache.storm.shade.org.objectweb.asm.Type;

/** Has Trident's {@code GroupedAggregator} keep the groups of a batch in {@link Groups}. */
public final class GroupingPatch extends ClassVisitor {
  private static final String AGGREGATOR =
      "org/apache/storm/trident/operation/impl/GroupedAggregator";

  private GroupingPatch(ClassVisitor next) {
    super(Opcodes.ASM9, next);
  }

  /** Returns whether it has patched the class now. */
  public static boolean apply() {
    return ClassPatch.define(AGGREGATOR, "Result", GroupingPatch::new);
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    return new MethodVisitor(
        api, super.visitMethod(access, name, descriptor, signature, exceptions)) {
      @Override
      public void visitTypeInsn(int opcode, String type) {
        super.visitTypeInsn(opcode, swapped(type));
      }

      @Override
      public void visitMethodInsn(
          int opcode, String owner, String method, String type, boolean isInterface) {
        super.visitMethodInsn(opcode, swapped(owner), method, type, isInterface);
      }
    };
  }

  private static String swapped(String type) {
    return type.equals(Type.getInternalName(HashMap.class))
        ? Type.getInternalName(Groups.class)
        : type;
  }
}
