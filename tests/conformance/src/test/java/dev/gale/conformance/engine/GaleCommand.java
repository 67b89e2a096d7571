package dev.gale.conformance.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;

/** The checkout's bin/gale, with a $GALE_DIR of its own. */
public record GaleCommand(Path galeDir) {

  /** How a command ended, and all that it printed. */
  public record Result(int status, String output) {}

  ProcessBuilder builder(String... args) {
    List<String> command = new ArrayList<>(List.of("../../bin/gale"));
    command.addAll(List.of(args));
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().remove("STORM_CONF_DIR");
    builder.environment().put("HOME", galeDir.toString()); // Away from ~/.storm.
    builder.environment().put("GALE_DIR", galeDir.toString());
    builder.environment().put("GALE_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
    return builder;
  }

  public Result run(String... args) throws IOException {
    Process process = builder(args).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Result(process.onExit().join().exitValue(), output);
  }

  public String succeed(String... args) throws IOException {
    Result result = run(args);
    assertThat(result.status()).as(result.output()).isZero();
    return result.output();
  }

  public JsonNode status() throws IOException {
    String output = run("cluster", "status", "--json").output();
    return new ObjectMapper().readTree(output.substring(Math.max(0, output.indexOf('{'))));
  }

  /** The ids of the cluster's live processes, by name. */
  public Map<String, Long> pids() throws IOException {
    Map<String, Long> pids = new HashMap<>();
    for (JsonNode process : status().path("processes")) {
      if (process.path("pid").isNumber()) {
        pids.put(process.path("name").asText(), process.path("pid").asLong());
      }
    }
    return pids;
  }
}
