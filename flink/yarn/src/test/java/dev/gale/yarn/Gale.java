package dev.gale.yarn;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Runs bin/gale on YARN, each time with a new $GALE_DIR, as if from another machine. */
record Gale(Path sandbox, Path hadoopConfig) {
  static final String CONSOLE = "console";

  String succeed(String command, Object... args) throws Exception {
    return run(0, command, args);
  }

  String fail(String command, Object... args) throws Exception {
    return run(1, command, args);
  }

  Path newHome() throws IOException {
    return Files.createTempDirectory(sandbox, "gale dir ");
  }

  Process start(Path home, String command, Object... args) throws IOException {
    List<String> line = new ArrayList<>();
    line.add(Path.of("../../bin/gale").toAbsolutePath().toString());
    line.addAll(List.of(command.split(" ", -1)));
    line.addAll(List.of("--target", "yarn"));
    Arrays.stream(args).map(String::valueOf).forEach(line::add);
    ProcessBuilder builder =
        new ProcessBuilder(line)
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(home.resolve(CONSOLE).toFile());
    builder.environment().remove("STORM_CONF_DIR");
    builder.environment().put("HOME", home.toString()); // Away from ~/.storm.
    builder.environment().put("GALE_DIR", home.toString());
    builder.environment().put("GALE_JAVA_OPTS", String.join(" ", HadoopServers.QUICK_START));
    builder.environment().put("HADOOP_CONF_DIR", hadoopConfig.toString());
    return builder.start();
  }

  private String run(int expectedStatus, String command, Object[] args) throws Exception {
    Path home = newHome();
    Path console = home.resolve(CONSOLE);
    Process gale = start(home, command, args);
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
