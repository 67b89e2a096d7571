package dev.gale.loader;

import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;

/**
 * Also reads the classes of a Java that is newer than ASM, which refuses them by their version
 * number alone. Visitors still get the true number.
 */
public final class AnyVersionReader extends ClassReader {
  private static final int MAJOR_VERSION_OFFSET = 6;

  public AnyVersionReader(byte[] classFile) {
    super(classFile);
  }

  @Override
  public short readShort(int offset) {
    return offset == MAJOR_VERSION_OFFSET ? (short) Opcodes.V17 : super.readShort(offset);
  }
}
