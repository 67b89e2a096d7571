package dev.gale.loader;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Points a method's ways of ending the JVM at {@link UserThreads#exit}. */
final class ExitRewriter extends MethodVisitor {
  private static final String USER_THREADS = Type.getInternalName(UserThreads.class);
  private static final Handle FOR_SYSTEM = standIn("(I)V");
  private static final Handle FOR_RUNTIME = standIn("(Ljava/lang/Runtime;I)V");

  ExitRewriter(MethodVisitor next) {
    super(Opcodes.ASM9, next);
  }

  static boolean concerns(String owner, String method) {
    return (method.equals("exit") || method.equals("halt")) && standInFor(owner, method) != null;
  }

  private static Handle standIn(String descriptor) {
    return new Handle(Opcodes.H_INVOKESTATIC, USER_THREADS, "exit", descriptor, false);
  }

  private static @Nullable Handle standInFor(String owner, String method) {
    return switch (owner + "." + method) {
      case "java/lang/System.exit" -> FOR_SYSTEM;
      case "java/lang/Runtime.exit", "java/lang/Runtime.halt" -> FOR_RUNTIME;
      default -> null;
    };
  }

  private static Object rewriteConstant(Object constant) {
    Handle standIn = constant instanceof Handle h ? standInFor(h.getOwner(), h.getName()) : null;
    return standIn == null ? constant : standIn;
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean isInterface) {
    Handle standIn = standInFor(owner, name);
    if (standIn == null) {
      super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
    } else {
      super.visitMethodInsn(
          Opcodes.INVOKESTATIC, standIn.getOwner(), standIn.getName(), standIn.getDesc(), false);
    }
  }

  @Override
  public void visitInvokeDynamicInsn(
      String name, String descriptor, Handle bootstrap, Object... arguments) {
    Object[] rewritten = Arrays.stream(arguments).map(ExitRewriter::rewriteConstant).toArray();
    super.visitInvokeDynamicInsn(name, descriptor, bootstrap, rewritten);
  }

  @Override
  public void visitLdcInsn(Object constant) {
    super.visitLdcInsn(rewriteConstant(constant));
  }
}
