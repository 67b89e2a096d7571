package dev.gale.link;

import dev.gale.bridge.StormVersion;
import dev.gale.link.classes.Jars;
import dev.gale.link.fix.Renames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;

/** Fits a jar of Gale's own to the packages of a real Storm, which is linking in reverse. */
public final class BackPort {
  private BackPort() {}

  /** Copies only the classes. {@code renamed} has names with dots, in today's packages. */
  public static void copy(Path jar, Path copy, StormVersion storm, Map<String, String> renamed)
      throws IOException {
    Remapper remapper =
        new Remapper(Opcodes.ASM9) {
          @Override
          public String map(String name) {
            String today = renamed.getOrDefault(name.replace('/', '.'), name).replace('.', '/');
            return storm.major() == 0 ? Renames.inOldPackage(today) : today;
          }
        };
    try (Jars classes = new Jars(List.of(jar));
        ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(copy))) {
      for (String name : classes.classNames().toList()) {
        ClassWriter writer = new ClassWriter(0);
        new ClassReader(classes.read(name)).accept(new ClassRemapper(writer, remapper), 0);
        out.putNextEntry(new ZipEntry(remapper.map(name) + ".class"));
        out.write(writer.toByteArray());
      }
    }
  }
}
