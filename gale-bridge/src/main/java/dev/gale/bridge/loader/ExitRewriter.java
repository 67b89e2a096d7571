package dev.gale.bridge.loader;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.gale.bridge.UserThreads;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Points a class's ways of ending the JVM at {@link UserThreads#exit}. */
final class ExitRewriter extends ClassVisitor {
  private static final String USER_THREADS = Type.getInternalName(UserThreads.class);
  private static final Handle FOR_SYSTEM = standIn("(I)V");
  private static final Handle FOR_RUNTIME = standIn("(Ljava/lang/Runtime;I)V");

  private ExitRewriter(ClassWriter writer) {
    super(Opcodes.ASM9, writer);
  }

  /** Returns {@code classFile} itself if it cannot contain such a call. */
  static byte[] rewrite(byte[] classFile) {
    // The constant pool holds a method's name after its length in two bytes.
    String text = new String(classFile, ISO_8859_1);
    if (!text.contains("\0\4exit") && !text.contains("\0\4halt")) {
      return classFile;
    }
    ClassReader reader;
    try {
      reader = new ClassReader(classFile);
    } catch (IllegalArgumentException tooNewOrCorrupt) {
      return classFile; // The JVM has the better message.
    }
    // A stand-in takes the same operands, so frames and stack sizes stay valid.
    ClassWriter writer = new ClassWriter(reader, 0);
    reader.accept(new ExitRewriter(writer), 0);
    return writer.toByteArray();
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    return new CallRewriter(super.visitMethod(access, name, descriptor, signature, exceptions));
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

  private static final class CallRewriter extends MethodVisitor {
    CallRewriter(MethodVisitor next) {
      super(Opcodes.ASM9, next);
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
}
