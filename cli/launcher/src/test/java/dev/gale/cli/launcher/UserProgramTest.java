package dev.gale.cli.launcher;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;

class UserProgramTest {
  private static final ClassLoader EMPTY = ClassLoader.getPlatformClassLoader();

  @TempDir Path dir;

  @ParameterizedTest
  @CsvSource({
    "Clicks, Did you mean com.acme.Clicks?",
    "com.acme.Clikcs, Did you mean com.acme.Clicks?",
    "com.acme.clicks, Did you mean com.acme.Clicks?",
    "com.amce.Clicks, Did you mean com.acme.Clicks?",
    "com.acme.Clicks.class, Did you mean com.acme.Clicks?",
    "org.tool.Clicks2, Did you mean org.tool.Clicks?",
    "com.acme.Jobs.Nightly, Did you mean com.acme.Jobs$Nightly?",
    "com.acme.Click, Did you mean com.acme.Clicks?",
    "com.acme.Main, The nearest class with a main is com.acme.Clicks.",
    "org.apache.storm.flux.Flux, Add flux-core with --jars."
  })
  void wrongClassNamesTheUsersJarAndTheNearestMain(String typed, String advice) throws IOException {
    Path jar = jarOf("com/acme/Clicks", "com/acme/Jobs$Nightly", "org/tool/Clicks", "org/tool/Run");
    UserProgram given = new UserProgram(List.of(jar), typed, List.of());
    UserProgram linked = new UserProgram(List.of(Path.of("copy.jar")), typed, List.of(), given);

    assertThatThrownBy(() -> linked.findMain(EMPTY))
        .hasMessage("The class %s is not in %s. %s", typed, jar, advice);
  }

  @Test
  void jarWithoutAMainSaysSo() throws IOException {
    UserProgram program = new UserProgram(List.of(jarOf()), "com.acme.Clicks", List.of());

    assertThatThrownBy(() -> program.findMain(EMPTY))
        .hasMessageContaining("No class there has a main");
  }

  /** It also holds a class with no main, and a malformed one. */
  private Path jarOf(String... mains) throws IOException {
    Path jar = dir.resolve("app.jar");
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar))) {
      for (String name : mains) {
        add(out, name, "main");
      }
      add(out, "com/acme/Clock", "tick");
      out.putNextEntry(new ZipEntry("com/acme/Clicky.class"));
    }
    return jar;
  }

  private static void add(ZipOutputStream jar, String name, String method) throws IOException {
    ClassWriter type = new ClassWriter(0);
    type.visit(Opcodes.V17, Opcodes.ACC_PUBLIC, name, null, "java/lang/Object", null);
    int access = Opcodes.ACC_STATIC | Opcodes.ACC_NATIVE;
    type.visitMethod(access, method, "([Ljava/lang/String;)V", null, null);
    jar.putNextEntry(new ZipEntry(name + ".class"));
    jar.write(type.toByteArray());
  }
}
