package dev.gale.runtime.kafkaspout;

import dev.gale.runtime.patch.ClassPatch;
import java.util.List;
import java.util.Set;
import org.apache.storm.shade.com.google.common.hash.Hasher;
import org.apache.storm.shade.com.google.common.hash.Hashing;
import org.apache.storm.shade.org.objectweb.asm.ClassVisitor;
import org.apache.storm.shade.org.objectweb.asm.Label;
import org.apache.storm.shade.org.objectweb.asm.MethodVisitor;
import org.apache.storm.shade.org.objectweb.asm.Opcodes;

/**
 * Has {@code nextTuple} and {@code ack} ask a {@link SpoutShortcut} first. Only the releases that
 * are tested against their originals are patched, since users ship changed copies too.
 */
public final class SpoutPatch {
  private static final String PACKAGE = "org/apache/storm/kafka/spout/";
  private static final String SPOUT = PACKAGE + "KafkaSpout";
  private static final String SHORTCUT = "dev/gale/runtime/kafkaspout/SpoutShortcut";
  private static final String FIELD = "galeShortcut";

  /** The classes whose workings the shortcut knows. */
  private static final List<String> KNOWN =
      List.of("KafkaSpout", "internal/OffsetManager", "internal/Timer", "KafkaSpoutMessageId");

  /** How the SHA-256 of those begins, in storm-kafka-client. */
  private static final Set<String> RELEASES =
      Set.of(
          "c2eadf2ae4fc6d838a2a3605b1b4f920", // 2.0.0 to 2.5.0
          "275769166e1769f5b1aa02fd0866b6f0", // 2.6.0
          "9eae296ed47e2a70753ec6ba970adc5f", // 2.6.1 and 2.6.2
          "072b55defe840cd129ddb5068bb57d46", // 2.6.3 and 2.6.4
          "ad8deff0d78d08431156e137bfc10d96", // 2.7
          "9ea7875b78cf091800b14ac1d46dbda4", // 2.8.0
          "4ca69666afd90826c082ec42e982ae54", // 2.8.1
          "b59952494bfccc877c9bdffb1baac34a"); // 2.8.2 to 2.8.4

  private SpoutPatch() {}

  /** Call before the topology's classes are used. Returns whether it has patched the spout now. */
  public static boolean apply() {
    Hasher all = Hashing.sha256().newHasher();
    KNOWN.forEach(name -> all.putBytes(ClassPatch.bytesOf(PACKAGE + name)));
    return RELEASES.contains(all.hash().toString().substring(0, 32))
        && ClassPatch.define(SPOUT, "Func", Patcher::new);
  }

  private static final class Patcher extends ClassVisitor {
    private static final String TYPE = "L" + SHORTCUT + ";";

    private Patcher(ClassVisitor next) {
      super(Opcodes.ASM9, next);
    }

    @Override
    public void visitEnd() {
      int access = Opcodes.ACC_PRIVATE | Opcodes.ACC_TRANSIENT | Opcodes.ACC_SYNTHETIC;
      super.visitField(access, FIELD, TYPE, null, null).visitEnd();
      super.visitEnd();
    }

    @Override
    public MethodVisitor visitMethod(
        int access, String name, String descriptor, String signature, String[] exceptions) {
      return new MethodVisitor(
          api, super.visitMethod(access, name, descriptor, signature, exceptions)) {
        @Override
        public void visitCode() {
          super.visitCode();
          if (name.equals("nextTuple") || name.equals("ack")) {
            returnIfShortcutHandles(mv, name);
          }
        }

        @Override
        public void visitInsn(int opcode) {
          if (opcode == Opcodes.RETURN && name.equals("open")) {
            super.visitVarInsn(Opcodes.ALOAD, 0);
            super.visitInsn(Opcodes.DUP);
            super.visitMethodInsn(
                Opcodes.INVOKESTATIC, SHORTCUT, "of", "(L" + SPOUT + ";)" + TYPE, false);
            super.visitFieldInsn(Opcodes.PUTFIELD, SPOUT, FIELD, TYPE);
          }
          super.visitInsn(opcode);
        }
      };
    }

    private static void returnIfShortcutHandles(MethodVisitor code, String method) {
      code.visitVarInsn(Opcodes.ALOAD, 0);
      code.visitFieldInsn(Opcodes.GETFIELD, SPOUT, FIELD, TYPE);
      String argument = "";
      if (method.equals("ack")) {
        code.visitVarInsn(Opcodes.ALOAD, 1);
        argument = "Ljava/lang/Object;";
      }
      code.visitMethodInsn(
          Opcodes.INVOKESTATIC, SHORTCUT, method, "(" + TYPE + argument + ")Z", false);
      Label stormsCode = new Label();
      code.visitJumpInsn(Opcodes.IFEQ, stormsCode);
      code.visitInsn(Opcodes.RETURN);
      code.visitLabel(stormsCode);
      code.visitFrame(Opcodes.F_SAME, 0, null, 0, null);
    }
  }
}
