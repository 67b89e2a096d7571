package dev.gale.yarn;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.spi.ToolProvider;

/** Runs bin/gale on YARN, each time with a new $GALE_DIR, as if from another machine. */
record Gale(Path sandbox, Path hadoopConfig, List<String> javaOptions) {
  static final String CONSOLE = "console";

  String succeed(String command, Object... args) throws Exception {
    return run(newHome(), /* isOnYarn= */ true, 0, command, args);
  }

  String fail(String command, Object... args) throws Exception {
    return run(newHome(), /* isOnYarn= */ true, 1, command, args);
  }

  /** For the {@code gale cluster} of that folder. */
  String succeedIn(Path home, String command, Object... args) throws Exception {
    return run(home, /* isOnYarn= */ false, 0, command, args);
  }

  Path packWitness() {
    Path jar = sandbox.resolve("my topology.jar");
    ToolProvider.findFirst("jar")
        .orElseThrow()
        .run(System.out, System.err, "cf", jar.toString(), "-C", "target/test-classes", "com");
    return jar;
  }

  Path newHome() throws IOException {
    return Files.createTempDirectory(sandbox, "gale dir ");
  }

  Process start(Path home, String command, Object... args) throws IOException {
    return start(home, /* isOnYarn= */ true, command, args);
  }

  private Process start(Path home, boolean isOnYarn, String command, Object[] args)
      throws IOException {
    List<String> line = new ArrayList<>();
    line.add(Path.of("../../bin/gale").toAbsolutePath().toString());
    line.addAll(List.of(command.split(" ", -1)));
    if (isOnYarn) {
      line.addAll(List.of("--target", "yarn"));
    }
    Arrays.stream(args).map(String::valueOf).forEach(line::add);
    ProcessBuilder builder =
        new ProcessBuilder(line)
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(home.resolve(CONSOLE).toFile());
    builder.environment().remove("STORM_CONF_DIR");
    builder.environment().put("HOME", home.toString()); // Away from ~/.storm.
    builder.environment().put("GALE_DIR", home.toString());
    builder
        .environment()
        .put(
            "GALE_JAVA_OPTS",
            String.join(" ", HadoopServers.QUICK_START) + " " + String.join(" ", javaOptions));
    builder.environment().put("HADOOP_CONF_DIR", hadoopConfig.toString());
    return builder.start();
  }

  private String run(Path home, boolean isOnYarn, int expectedStatus, String command, Object[] args)
      throws Exception {
    Path console = home.resolve(CONSOLE);
    Process gale = start(home, isOnYarn, command, args);
    try {
      assertThat(gale.waitFor(6, MINUTES)).as(Files.readString(console)).isTrue();
    } finally {
      gale.destroyForcibly();
    }
    String output = Files.readString(console);
    System.out.printf("%tT gale %s%n%s", System.currentTimeMillis(), command, output);
    assertThat(gale.exitValue()).as(output).isEqualTo(expectedStatus);
    return output;
  }
}
