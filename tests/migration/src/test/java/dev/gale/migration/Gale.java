package dev.gale.migration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.support.Build;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import org.apache.storm.Config;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;

/** A {@code gale cluster}, and the commands that go to it. */
record Gale(Path folder) implements AutoCloseable {
  /** A command that may still run. {@code console} has its output and its errors. */
  record Running(Process process, Path console) {
    String printed() throws IOException {
      return Files.readString(console);
    }

    /** As the loss of its machine would. */
    void kill() {
      var family = process.descendants().toList();
      process.destroyForcibly().onExit().join();
      family.forEach(ProcessHandle::destroyForcibly);
    }
  }

  void startCluster() throws IOException, InterruptedException {
    expect(
        0,
        "cluster",
        "start",
        "--port=0",
        "--flink-port=0",
        "-Denv.java.opts.all=" + Build.QUICK_START);
  }

  int port() {
    String settings = folder.resolve("gale/cluster/client.yaml").toString();
    return ObjectReader.getInt(
        Utils.findAndReadConfigFile(settings).get(Config.NIMBUS_THRIFT_PORT));
  }

  Running start(Object... arguments) throws IOException {
    ProcessBuilder gale = new ProcessBuilder(Build.CHECKOUT.galeCommand().toString());
    Arrays.stream(arguments).map(String::valueOf).forEach(gale.command()::add);
    gale.environment().put("GALE_DIR", folder.resolve("gale").toString());
    gale.environment().put("GALE_JAVA_OPTS", Build.QUICK_START);
    gale.environment().remove("STORM_CONF_DIR");
    gale.environment().put("HOME", folder.toString()); // Away from ~/.storm.
    Path console = Files.createTempFile(folder, arguments[0] + "-", ".out");
    return new Running(
        gale.redirectErrorStream(true).redirectOutput(console.toFile()).start(), console);
  }

  /** Returns all that it printed. */
  String expect(int status, Object... arguments) throws IOException, InterruptedException {
    Running command = start(arguments);
    try {
      boolean hasEnded =
          command.process().waitFor(3 * Build.DEADLINE.toSeconds(), TimeUnit.SECONDS);
      assertThat(hasEnded).as(command.printed()).isTrue();
    } finally {
      command.kill();
    }
    System.out.printf(
        "%tT gale %s%n%s",
        System.currentTimeMillis(), Arrays.toString(arguments), command.printed());
    assertThat(command.process().exitValue()).as(command.printed()).isEqualTo(status);
    return command.printed();
  }

  @Override
  public void close() throws IOException, InterruptedException {
    expect(0, "cluster", "stop");
  }
}
