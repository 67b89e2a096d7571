package dev.gale.e2e;

import static dev.gale.e2e.OldJars.published;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Storm's own examples, from the jars that Storm published. */
class StarterExamplesIT {
  @TempDir Path dir;

  /** Holds the linked jars, for all runs. */
  @TempDir static Path galeDir;

  private record Example(String command, Pattern result) {}

  private static List<Example> examplesOf(String set, String home) throws IOException {
    List<Example> examples = new ArrayList<>();
    for (String line : Files.readAllLines(Path.of("src/test/resources/starter-examples.txt"))) {
      String[] cells = line.split(" \\| ", 3);
      List<String> sets = List.of(cells[0].replace("all", "0.9.4 0.10.0 1.2.2").split(" ", -1));
      if (sets.contains(set)) {
        String command = cells[1].replaceFirst("^(keep:)?(?=[A-Z]|trident)", "$1" + home + ".");
        examples.add(new Example(command, Pattern.compile(cells[2], Pattern.MULTILINE)));
      }
    }
    return examples;
  }

  /** The scripts of Storm 0.x are in Python 2, which Maven has as Jython. */
  private Map<String, String> environment(String version) throws IOException {
    Path python = Files.createDirectory(dir.resolve("bin")).resolve("python");
    String interpreter =
        version.startsWith("0.")
            ? "'%s/bin/java' -XX:TieredStopAtLevel=1 -Dpython.cachedir.skip=true -Dpython.import.site=false -jar '%s'"
                .formatted(System.getProperty("java.home"), published("jython-standalone-2.7.4"))
            : "python3";
    Files.writeString(python, "#!/bin/sh\nexec " + interpreter + " \"$@\"\n")
        .toFile()
        .setExecutable(true);
    Map<String, String> environment = new HashMap<>();
    environment.put("PATH", python.getParent() + File.pathSeparator + System.getenv("PATH"));
    environment.put("GALE_DIR", galeDir.toString());
    return environment;
  }

  private static List<String> outputsOf(Gale gale) throws IOException {
    List<String> outputs = new ArrayList<>(List.of(gale.console()));
    try (var logs =
        Files.newDirectoryStream(galeDir.resolve("logs"), "gale-" + gale.pid() + "-*")) {
      for (Path log : logs) {
        outputs.add(Files.readString(log, ISO_8859_1));
      }
    } catch (NoSuchFileException rolledOver) {
      // The next look finds it under its new name.
    }
    return outputs;
  }

  @ParameterizedTest
  @CsvSource({
    "0.9.4, 0.9.4, storm.starter, topology.debug=true",
    "0.10.0, 0.10.0, storm.starter, topology.debug=true",
    "1.2.2, 1.2.2, org.apache.storm.starter, topology.debug=true",
    // These emit as fast as they can.
    "1.2.2-busy, 1.2.2, org.apache.storm.starter, topology.max.spout.pending=1"
  })
  void examplesGiveTheirResults(String set, String version, String home, String setting)
      throws Exception {
    List<Example> missing = examplesOf(set, home);
    assertThat(missing).hasSizeGreaterThan(1);
    List<Object> args =
        new ArrayList<>(List.of("local", OldJars.starter(version), "com.acme.Examples"));
    // Storm 0.9's starter jar is thin.
    args.addAll(
        List.of(
            "--jars",
            Gale.FIXTURES
                + ","
                + published("guava-16.0.1")
                + ","
                + published("commons-collections-3.2.2")));
    args.addAll(
        List.of(
            "-c",
            setting,
            "-c",
            "topology.max.task.parallelism=2",
            "-c",
            "topology.trident.batch.emit.interval.millis=500"));
    missing.forEach(example -> args.add(example.command()));

    try (Gale gale = new Gale(dir, environment(version), args.toArray())) {
      gale.awaitConsole("Starting com.acme.Examples");
      await()
          .atMost(2L * Gale.DEADLINE_SECONDS, SECONDS)
          .pollInterval(2, SECONDS)
          .untilAsserted(
              () -> {
                List<String> outputs = outputsOf(gale);
                missing.removeIf(
                    example -> outputs.stream().anyMatch(example.result().asPredicate()));
                assertThat(missing).isEmpty();
              });
      assertThat(gale.console()).doesNotContain("Exception", "crashed", "may need", " != ");
    }
  }
}
