package dev.gale.e2e;

import static dev.gale.e2e.Gale.FIXTURES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each refusal is one line that gives the cause and the way out. */
class RefusalIT {
  @TempDir Path dir;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "Numbers | The class Numbers is not in | Did you mean com.acme.Numbers?",
        "com.acme.Parcel | com.acme.Parcel has no method | Name the class that calls",
        "com.acme.Numbers --jars no.jar | The jar no.jar does not exist | Check its path",
        "com.acme.Numbers --config no.yaml | no.yaml does not exist | Check its path",
        "com.acme.Numbers -c topology.workers=x | Option -c: topology.workers must be | Correct",
        "com.acme.Numbers -c topology.workerz=2 | Option -c | Did you mean topology.workers?",
        "com.acme.Numbers mistyped | topology submits: topology.debug must be | Correct it",
        "com.acme.Numbers -c topology.kryo.decorators=[no.Such] | the class no.Such | --jars",
        "com.acme.Numbers -c topology.blobstore.map={k:{}} | no blob store | Put the files"
      })
  void refusesArguments(String args, String cause, String wayOut) throws Exception {
    assertRefused(FIXTURES, args, cause, wayOut);
  }

  @Test
  void namesTheFileOfARefusedSetting() throws Exception {
    Path file = Files.writeString(dir.resolve("s.yaml"), "a: 1\nnimbus.topology.validator: Strict");

    assertThat(new Shell(dir).fails(1, "explain", FIXTURES, "com.acme.Numbers", "--config", file))
        .endsWith("nimbus.topology.validator is set in " + file + ", line 2.\n");
  }

  @Test
  void namesTheLineOfABadFluxFile() throws Exception {
    Path flux = Path.of("target/bundled/flux-core.jar").toAbsolutePath();
    Path file = Files.writeString(dir.resolve("t.yaml"), "name: a\nspuots: []");

    Shell.Result result = new Shell(dir).run("explain", flux, "org.apache.storm.flux.Flux", file);

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err())
        .endsWith(file + ", line 2: Flux has no key 'spuots' here. Did you mean spouts?\n")
        .doesNotContain("\tat ");
  }

  @Test
  void refusesACorruptJar() throws Exception {
    Path jar =
        Files.write(dir.resolve("cut.jar"), Arrays.copyOf(Files.readAllBytes(FIXTURES), 500));
    assertRefused(jar, "com.acme.Numbers", "is not a readable jar", "Build or copy it again");
  }

  @Test
  void refusesAJarBuiltForANewerJava() throws Exception {
    Path classes = compileMain();
    byte[] classFile = Files.readAllBytes(classes.resolve("App.class"));
    classFile[7] = 44 + 80; // The major version.
    Files.write(classes.resolve("App.class"), classFile);
    assertRefused(jarOf(classes), "App", "built for Java 80", "JAVA_HOME");
  }

  private void assertRefused(Path jar, String args, String cause, String wayOut) throws Exception {
    Object[] line =
        Stream.concat(Stream.of("local", jar), Stream.of(args.split(" ", -1))).toArray();
    try (Gale gale = Gale.start(dir, line)) {
      assertThat(gale.exitStatus()).as(gale.console()).isEqualTo(1);
      assertThat(gale.console().lines().filter(text -> !text.startsWith("gale: Starting")))
          .singleElement()
          .asString()
          .startsWith("gale: ")
          .contains(cause, wayOut);
    }
  }

  private Path compileMain() throws IOException {
    Path classes = dir.resolve("classes");
    Path main =
        Files.writeString(
            dir.resolve("App.java"),
            "public class App { public static void main(String[] args) {} }");
    JdkTools.run("javac", "-d", classes, main);
    return classes;
  }

  private Path jarOf(Path classes) {
    JdkTools.run("jar", "-cf", dir.resolve("app.jar"), "-C", classes, ".");
    return dir.resolve("app.jar");
  }
}
