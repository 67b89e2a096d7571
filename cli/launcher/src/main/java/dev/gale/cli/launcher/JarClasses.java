package dev.gale.cli.launcher;

import dev.gale.guard.Spelling;
import dev.gale.loader.AnyVersionReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Finds the class in the user's jars that a wrong name stands for. It loads none. */
record JarClasses(List<Path> jars) {
  private static final String SUFFIX = ".class";

  private record Candidate(String name, ZipFile jar, ZipEntry entry, int typos, int inPackage) {}

  /** A class of the same simple name, or nearly. */
  Optional<String> meantBy(String typed) {
    return first(typed, candidate -> isLike(typed, candidate.name()));
  }

  /** However far it is. */
  Optional<String> nearestMainTo(String typed) {
    return first(typed, JarClasses::hasMain);
  }

  static boolean isLike(String typed, String className) {
    return Spelling.meant(simpleName(typed), Stream.of(simpleName(className))).isPresent();
  }

  private Optional<String> first(String typed, Predicate<Candidate> fits) {
    List<ZipFile> open = new ArrayList<>();
    try {
      try {
        for (Path jar : jars) {
          open.add(new ZipFile(jar.toFile()));
        }
        return open.stream()
            .flatMap(jar -> candidatesIn(jar, typed))
            .sorted(
                Comparator.comparingInt(Candidate::typos)
                    .thenComparingInt(Candidate::inPackage)
                    .thenComparing(Candidate::name))
            .filter(fits)
            .map(Candidate::name)
            .findFirst();
      } finally {
        for (ZipFile jar : open) {
          jar.close();
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Stream<Candidate> candidatesIn(ZipFile jar, String typed) {
    String simple = simpleName(typed);
    String itsPackage = packageOf(typed);
    return jar.stream()
        .filter(entry -> entry.getName().endsWith(SUFFIX) && !entry.getName().contains("-INF/"))
        .map(
            entry -> {
              String name = withoutSuffix(entry.getName()).replace('/', '.');
              int typos = Spelling.typos(simple, simpleName(name));
              int inPackage = Spelling.typos(itsPackage, packageOf(name));
              // A fat jar is full of libraries' classes, which a wrong name is seldom meant for.
              boolean isFar = typos > 2 && !itsPackage.isEmpty();
              return new Candidate(name, jar, entry, isFar ? typos + inPackage : typos, inPackage);
            });
  }

  private static boolean hasMain(Candidate candidate) {
    Set<String> statics = new HashSet<>();
    ClassVisitor methods =
        new ClassVisitor(Opcodes.ASM9) {
          @Override
          public @Nullable MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] exceptions) {
            if ((access & Opcodes.ACC_STATIC) != 0) {
              statics.add(name + descriptor);
            }
            return null;
          }
        };
    try (InputStream in = candidate.jar().getInputStream(candidate.entry())) {
      new AnyVersionReader(in.readAllBytes()).accept(methods, ClassReader.SKIP_CODE);
    } catch (IOException | RuntimeException malformed) {
      return false;
    }
    return statics.contains("main([Ljava/lang/String;)V");
  }

  private static String simpleName(String className) {
    return withoutSuffix(className).replaceFirst(".*[./$]", "");
  }

  private static String packageOf(String className) {
    String name = withoutSuffix(className);
    return name.substring(0, Math.max(0, name.lastIndexOf('.')));
  }

  private static String withoutSuffix(String name) {
    return name.endsWith(SUFFIX) || name.endsWith(".java")
        ? name.substring(0, name.lastIndexOf('.'))
        : name;
  }
}
