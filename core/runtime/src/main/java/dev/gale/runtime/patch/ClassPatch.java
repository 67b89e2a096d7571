package dev.gale.runtime.patch;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;
import java.util.function.UnaryOperator;
import org.apache.storm.shade.org.objectweb.asm.ClassReader;
import org.apache.storm.shade.org.objectweb.asm.ClassVisitor;
import org.apache.storm.shade.org.objectweb.asm.ClassWriter;

/** Defines a changed class in the topology's loader, before that would load the original. */
public final class ClassPatch {
  private static final ClassLoader LOADER = ClassPatch.class.getClassLoader();

  private ClassPatch() {}

  /** Empty if there is no such class. {@code name} has slashes. */
  public static byte[] bytesOf(String name) {
    try (InputStream bytes = LOADER.getResourceAsStream(name + ".class")) {
      return bytes == null ? new byte[0] : bytes.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read the class " + name, e);
    }
  }

  /**
   * Returns false if the class is loaded already, as in a user's test or Flink program.
   *
   * @param neighbour the simple name of another class in its package
   */
  public static boolean define(String name, String neighbour, UnaryOperator<ClassVisitor> change) {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    new ClassReader(bytesOf(name)).accept(change.apply(writer), 0);
    String inPackage = name.substring(0, name.lastIndexOf('/') + 1).replace('/', '.') + neighbour;
    try {
      MethodHandles.privateLookupIn(LOADER.loadClass(inPackage), MethodHandles.lookup())
          .defineClass(writer.toByteArray());
      return true;
    } catch (LinkageError loadedAlready) {
      return false;
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(name + " lacks its " + neighbour, e);
    }
  }
}
