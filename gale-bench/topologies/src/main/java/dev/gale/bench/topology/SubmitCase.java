package dev.gale.bench.topology;

import dev.gale.bench.probe.ProbeFiles;
import java.nio.file.Path;
import java.util.List;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.thrift.TException;

/** The jar's main class, which submits one case. */
public record SubmitCase(String topologyName, Case benchmarkCase, int rate, Path probeDirectory) {

  public static void main(String[] args) throws TException {
    if (args.length != 4) {
      throw new IllegalArgumentException("Expected: TOPOLOGY_NAME CASE RATE PROBE_DIRECTORY");
    }
    new SubmitCase(args[0], Case.valueOf(args[1]), Integer.parseInt(args[2]), Path.of(args[3]))
        .submit();
  }

  /** The main class and the arguments that make it submit this. */
  public List<String> commandLine() {
    return List.of(
        SubmitCase.class.getName(),
        topologyName,
        benchmarkCase.name(),
        Integer.toString(rate),
        probeDirectory.toString());
  }

  private void submit() throws TException {
    Config config = benchmarkCase.config();
    config.put(ProbeFiles.DIRECTORY_SETTING, probeDirectory.toString());
    StormSubmitter.submitTopology(topologyName, config, benchmarkCase.topology(rate));
  }
}
