package dev.gale.loader;

import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Fits a class that was written for a JVM of its own into one that it shares. */
final class ClassRewriter extends ClassVisitor {
  private static final int METHOD_REFERENCE = 10;

  private ClassRewriter(ClassWriter writer) {
    super(Opcodes.ASM9, writer);
  }

  /**
   * Returns {@code classFile} itself if it names no method that matters. Throws {@link
   * ClassFormatError} rather than let through a class that may end the JVM.
   */
  static byte[] rewrite(String className, byte[] classFile) {
    try {
      ClassReader reader = new AnyVersionReader(classFile);
      if (!namesMethodThatMatters(reader)) {
        return classFile;
      }
      // No branch is added, and each stand-in takes the same operands, so frames stay valid.
      ClassWriter writer = new ClassWriter(reader, 0);
      reader.accept(new ClassRewriter(writer), 0);
      return writer.toByteArray();
    } catch (RuntimeException e) {
      ClassFormatError error =
          new ClassFormatError(
              ("The class %s is malformed (%s), so Gale cannot redirect its calls of System.exit"
                      + " or of the system class loader")
                  .formatted(className, e));
      error.initCause(e);
      throw error;
    }
  }

  private static boolean namesMethodThatMatters(ClassReader reader) {
    char[] buffer = new char[reader.getMaxStringLength()];
    for (int item = 1; item < reader.getItemCount(); item++) {
      int at = reader.getItem(item);
      if (at > 0 && reader.readByte(at - 1) == METHOD_REFERENCE) {
        String owner = reader.readClass(at, buffer);
        String method = reader.readUTF8(reader.getItem(reader.readUnsignedShort(at + 2)), buffer);
        if (StandIns.of(owner, method) != null) {
          return true;
        }
      }
    }
    return false;
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    MethodVisitor writer = super.visitMethod(access, name, descriptor, signature, exceptions);
    return new StandIns(writer);
  }
}
