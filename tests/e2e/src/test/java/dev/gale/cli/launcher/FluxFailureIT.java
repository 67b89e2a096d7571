package dev.gale.cli.launcher;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the stock Flux in this JVM. It is in this module, which has that jar. */
class FluxFailureIT {
  private static final List<Path> JARS =
      List.of(Path.of("target/bundled/flux-core.jar"), Path.of("target/bundled/storm-client.jar"));
  private static final String GOOD =
      """
      name: words
      config:
        topology.workers: 1
      spouts:
        - id: source
          className: org.apache.storm.testing.TestWordSpout
          parallelism: 1
      bolts:
        - id: count
          className: org.apache.storm.testing.TestWordCounter
      streams:
        - from: source
          to: count
          grouping: {type: SHUFFLE}
      """;

  private static URLClassLoader loader;

  @TempDir Path dir;

  @BeforeAll
  static void loadFlux() throws IOException {
    loader = new URLClassLoader(new URL[] {JARS.get(0).toUri().toURL()});
  }

  @AfterAll
  static void closeFlux() throws IOException {
    loader.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "workers: 1 | workers: hunter2: x | 3 | not valid YAML: mapping values are not allowed",
        "workers: 1 | workers: *hunter2 | 3 | must be in quotes",
        "workers: 1 | workers: !hunter2 | 3 | must be in quotes",
        "parallelism | paralelism | 7 | no key 'paralelism' here. Did you mean parallelism?",
        "parallelism: 1 | parallelism: two | 7 | \"two\" is not a whole number",
        "parallelism: 1 | parallelism: [1] | 7 | not of the kind that Flux expects",
        "SHUFFLE | shuffle | 14 | Did you mean SHUFFLE?",
        "SHUFFLE | FIELDS | 14 | this grouping has no 'args'",
        "grouping: {type: SHUFFLE} | name: s | 12 | this stream has no 'grouping'",
        "to: count | to: cuont | 12 | none of the bolts. Did you mean count?",
        "WordSpout | WordSpuot | 6 | Did you mean org.apache.storm.testing.TestWordSpout?",
        "TestWordSpout | TestGlobalCount | 6 | TestGlobalCount cannot be cast to class org",
        "TestWordCounter | TestPlannerSpout | 10 | TestPlannerSpout.<init>()",
        "className: org.apache.storm.testing.TestWordCounter | parallelism: 2 | 9 | no 'className'",
        "parallelism: 1 | constructorArgs: [hunter2, 2] | 6 | suitable constructor",
        "parallelism: 1 | constructorArgs: [{ref: pool}] | 7 | 'pool', which is none of the comp",
        "parallelism: 1 | properties: [{name: size, value: 1}] | 7 | NoSuchFieldException: size",
        "workers: 1 | workers: ${count} | 3 | nothing fills in ${count}",
        "topology.workers: 1 | # none | 2 | 'config' is empty",
        "name: words | components: [{id: u, className: java.net.URI, constructorArgs: [':']}] | 1 | URISyntaxException",
        "name: words | components: [{id: f, className: org.apache.storm.tuple.Fields, constructorArgs: [[a, a]]}] | 1 | duplicate field 'a'"
      })
  void namesTheLineAndTheFault(String right, String wrong, int line, String fault)
      throws IOException {
    Path file = write("t.yaml", GOOD.replace(right, wrong));

    assertThat(explain(file))
        .startsWith(file + ", line " + line + ": ")
        .contains(fault)
        .doesNotContain("hunter2", "\n", "NullPointer");
  }

  @Test
  void namesAFileThatIsEmptyMissingOrNoUtf8() throws IOException {
    assertThat(explain(write("t.yaml", "# later\n"))).endsWith("t.yaml: the file is empty.");
    assertThat(explain(dir.resolve("no.yaml"))).contains("cannot read", "no.yaml");
    assertThat(explain(Files.writeString(dir.resolve("wide.yaml"), GOOD, UTF_16)))
        .contains("wide.yaml", "Save it as UTF-8");
  }

  @Test
  void namesTheIncludedFileThatIsAtFault() throws IOException {
    Path good = write("good.yaml", "config:\n  a: 1\n");
    Path bad = write("bad.yaml", "config:\n  a: b: c\n");
    Path file = write("t.yaml", GOOD + "includes: [{file: %s}, {file: %s}]".formatted(good, bad));

    assertThat(explain(file)).startsWith(bad + ", line 2: not valid YAML");
  }

  @Test
  void namesAnOptionThatFluxLacks() throws IOException {
    assertThat(explain(write("t.yaml", GOOD), "--fast")).contains("Unrecognized option: --fast");
  }

  @Test
  void findsValuesThatFluxWouldGarbleButNotComments() throws IOException {
    Path file = dir.resolve("t.yaml");
    Files.writeString(file, "# Zürich\n" + GOOD, ISO_8859_1);
    assertThat(runOf(program(file)).encodingWarnings()).isEmpty();

    Files.writeString(file, GOOD.replace("topology.workers: 1", "city: Zürich"), ISO_8859_1);
    assertThat(runOf(program(file)).encodingWarnings())
        .singleElement()
        .asString()
        .startsWith(file + ", line 3: this is not UTF-8");
  }

  @Test
  void refusalOfASettingNamesItsLine() throws IOException {
    Path file = write("t.yaml", GOOD);

    assertThat(runOf(program(file)).addSourceTo("topology.workers is wrong."))
        .isEqualTo("topology.workers is wrong. topology.workers is set in " + file + ", line 3.");
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(dir.resolve(name), text);
  }

  private static UserProgram program(Path file, String... options) {
    Stream<String> args =
        Stream.concat(Stream.of(options), Stream.of("--dry-run", "-n", "-q", file.toString()));
    return new UserProgram(JARS, FluxRun.MAIN, args.toList());
  }

  private static FluxRun runOf(UserProgram program) {
    return FluxRun.of(program, loader).orElseThrow();
  }

  private static String explain(Path file, String... options) {
    UserProgram program = program(file, options);
    MethodHandle main = program.findMain(loader);
    Throwable error =
        catchThrowable(() -> main.invoke((Object) program.args().toArray(String[]::new)));
    assertThat(error).isNotNull();
    return new FluxFailure(runOf(program), error).explain();
  }
}
