package dev.gale.loader;

import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Points a method's ways of ending the JVM at {@link UserThreads#exit}, and its uses of the system
 * class loader at {@link SystemLoader}.
 */
final class StandIns extends MethodVisitor {
  private static final Handle RUNTIME_EXIT =
      standIn(UserThreads.class, "exit", "(Ljava/lang/Runtime;I)V");

  private static final Map<String, Handle> BY_METHOD =
      Map.of(
          "java/lang/System.exit", standIn(UserThreads.class, "exit", "(I)V"),
          "java/lang/Runtime.exit", RUNTIME_EXIT,
          "java/lang/Runtime.halt", RUNTIME_EXIT,
          "java/lang/ClassLoader.getSystemClassLoader",
              standIn(SystemLoader.class, "get", "()Ljava/lang/ClassLoader;"),
          "java/lang/ClassLoader.getSystemResource",
              standIn(SystemLoader.class, "resource", "(Ljava/lang/String;)Ljava/net/URL;"),
          "java/lang/ClassLoader.getSystemResources",
              standIn(
                  SystemLoader.class, "resources", "(Ljava/lang/String;)Ljava/util/Enumeration;"),
          "java/lang/ClassLoader.getSystemResourceAsStream",
              standIn(SystemLoader.class, "stream", "(Ljava/lang/String;)Ljava/io/InputStream;"));

  StandIns(MethodVisitor next) {
    super(Opcodes.ASM9, next);
  }

  private static Handle standIn(Class<?> owner, String name, String descriptor) {
    return new Handle(Opcodes.H_INVOKESTATIC, Type.getInternalName(owner), name, descriptor, false);
  }

  static @Nullable Handle of(String owner, String method) {
    return owner.startsWith("java/lang/") ? BY_METHOD.get(owner + "." + method) : null;
  }

  private static Object rewriteConstant(Object constant) {
    Handle standIn = constant instanceof Handle h ? of(h.getOwner(), h.getName()) : null;
    return standIn == null ? constant : standIn;
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean isInterface) {
    Handle standIn = of(owner, name);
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
    Object[] rewritten = Arrays.stream(arguments).map(StandIns::rewriteConstant).toArray();
    super.visitInvokeDynamicInsn(name, descriptor, bootstrap, rewritten);
  }

  @Override
  public void visitLdcInsn(Object constant) {
    super.visitLdcInsn(rewriteConstant(constant));
  }
}
