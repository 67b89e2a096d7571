package dev.gale.link.fix;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.gale.link.classes.ClassBytes;
import dev.gale.link.classes.Hierarchy;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.ClassNode;

/** Moves a jar's own copy of a library into the package {@code own}, out of the way of Storm's. */
public final class Relocation {
  private static final String FOLDER = "own";

  private final List<String> roots;

  /** With dots or with slashes, and not as the end of a name that the jar's build has shaded. */
  private final Pattern mention;

  /** {@code roots} are packages such as {@code com/codahale/metrics/}. */
  public Relocation(List<String> roots) {
    this.roots = roots;
    mention =
        Pattern.compile(
            roots.stream()
                .map(root -> root.replace("/", "[./]"))
                .collect(Collectors.joining("|", "(?<![\\w$]|[\\w$][./])(?:", ")(?=[\\w$])")));
  }

  public boolean isEmpty() {
    return roots.isEmpty();
  }

  /** For a class or any other file. */
  public String ofPath(String path) {
    return roots.stream().anyMatch(path::startsWith) ? FOLDER + "/" + path : path;
  }

  public String inText(String text) {
    return isEmpty()
        ? text
        : mention
            .matcher(text)
            .replaceAll(found -> FOLDER + (found.group().endsWith(".") ? "." : "/") + "$0");
  }

  /** Whether a class file may name one of the libraries. */
  public boolean concerns(byte[] classFile) {
    String text = new String(classFile, ISO_8859_1);
    return roots.stream()
        .anyMatch(root -> text.contains(root) || text.contains(root.replace('/', '.')));
  }

  /** Empty if the bytes are not a class. */
  public Optional<byte[]> rewrite(byte[] classFile, Hierarchy hierarchy) {
    return ClassBytes.whole(classFile).map(type -> rewrite(type, hierarchy));
  }

  private byte[] rewrite(ClassNode type, Hierarchy hierarchy) {
    ClassWriter writer = new ClassWriter(0);
    Remapper remapper =
        new Remapper(Opcodes.ASM9) {
          @Override
          public String map(String name) {
            return ofPath(name);
          }

          @Override
          public Object mapValue(Object value) {
            return value instanceof String text ? inText(text) : super.mapValue(value);
          }
        };
    var renaming = new ClassRemapper(writer, remapper);
    type.accept(ClassRewriter.keepingSerialId(type, type.name, hierarchy, renaming));
    return writer.toByteArray();
  }
}
