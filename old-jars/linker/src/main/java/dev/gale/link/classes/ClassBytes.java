package dev.gale.link.classes;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.gale.loader.AnyVersionReader;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;

/** Reads class files. One that cannot be parsed counts as absent: fat jars hold such files. */
public final class ClassBytes {
  private ClassBytes() {}

  public static Optional<ClassReader> reader(byte @Nullable [] bytes) {
    try {
      return Optional.ofNullable(bytes).map(AnyVersionReader::new);
    } catch (RuntimeException damaged) {
      return Optional.empty();
    }
  }

  /** Names, supertypes and members, with no code. */
  public static Optional<ClassNode> outline(byte @Nullable [] bytes) {
    return parse(bytes, ClassReader.SKIP_CODE | ClassReader.SKIP_DEBUG);
  }

  public static Optional<ClassNode> whole(byte @Nullable [] bytes) {
    return parse(bytes, 0);
  }

  /** The constant pool as text, to search for names far faster than parsing would. */
  public static String constants(byte[] bytes, ClassReader reader) {
    return new String(bytes, 0, reader.header, ISO_8859_1);
  }

  private static Optional<ClassNode> parse(byte @Nullable [] bytes, int flags) {
    try {
      return reader(bytes)
          .map(
              reader -> {
                ClassNode node = new ClassNode();
                reader.accept(node, flags);
                return node;
              });
    } catch (RuntimeException damaged) {
      return Optional.empty();
    }
  }
}
