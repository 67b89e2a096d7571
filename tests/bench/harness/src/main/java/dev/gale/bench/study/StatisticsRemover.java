package dev.gale.bench.study;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * A Java agent that takes the counting, timing and reporting out of Gale's runtime as it loads. So
 * their cost can be measured with no switch in Gale. It uses the ASM of the JVM that it runs in.
 */
public final class StatisticsRemover implements ClassFileTransformer {
  static final String NAME = "dev.gale.bench.study.StatisticsRemover";
  static final String COUNTS = "Removed counts";
  static final String TIMING = "Removed timing";
  static final String REPORTS = "Removed reports";

  private static final String RUNTIME = "dev/gale/runtime/";

  /** LatencySampler's answer for a tuple that is not to be timed. */
  private static final long UNTIMED = Long.MIN_VALUE;

  public static void premain(String unused, Instrumentation jvm) {
    jvm.addTransformer(new StatisticsRemover());
  }

  @Override
  public byte @Nullable [] transform(
      ClassLoader loader, String type, Class<?> old, ProtectionDomain domain, byte[] bytes) {
    if (type == null || !type.startsWith(RUNTIME)) {
      return null;
    }
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    ClassVisitor remover =
        new ClassVisitor(Opcodes.ASM9, writer) {
          @Override
          public @Nullable MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] thrown) {
            return rewrite(
                type + "." + name, super.visitMethod(access, name, descriptor, signature, thrown));
          }
        };
    new ClassReader(bytes).accept(remover, 0);
    return writer.toByteArray();
  }

  /** Null drops the method's own code. */
  private static @Nullable MethodVisitor rewrite(String method, MethodVisitor out) {
    switch (method) {
      case RUNTIME + "stats/LatencySampler.start" -> {
        out.visitLdcInsn(UNTIMED);
        out.visitInsn(Opcodes.LRETURN);
        System.err.println(TIMING);
      }
      case RUNTIME + "Reporter.run" -> {
        out.visitInsn(Opcodes.RETURN);
        System.err.println(REPORTS);
      }
      default -> {
        return withoutCounts(method, out);
      }
    }
    out.visitMaxs(0, 0);
    out.visitEnd();
    return null;
  }

  /** With the stores gone, the compiler drops the loads and additions too. */
  private static MethodVisitor withoutCounts(String method, MethodVisitor out) {
    return new MethodVisitor(Opcodes.ASM9, out) {
      @Override
      public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
        if (opcode == Opcodes.PUTFIELD
            && owner.equals(RUNTIME + "stats/StreamCounters")
            && descriptor.equals("J")) {
          super.visitInsn(Opcodes.POP2);
          super.visitInsn(Opcodes.POP);
          System.err.println(COUNTS + " of " + name + " from " + method);
        } else {
          super.visitFieldInsn(opcode, owner, name, descriptor);
        }
      }
    };
  }
}
