package dev.gale.bench.topology;

import dev.gale.bench.probe.ProbeFiles;
import java.nio.file.Path;
import java.util.List;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.thrift.TException;

/** The jar's main class, which submits one case. */
public record SubmitCase(String topologyName, Case benchmarkCase, Setting setting) {

  public static void main(String[] args) throws TException {
    if (args.length != 6) {
      throw new IllegalArgumentException(
          "Expected: TOPOLOGY_NAME CASE PROBE_DIRECTORY RATE BROKER REDIS_PORT");
    }
    new SubmitCase(
            args[0],
            Case.valueOf(args[1]),
            new Setting(
                Path.of(args[2]), Integer.parseInt(args[3]), args[4], Integer.parseInt(args[5])))
        .submit();
  }

  /** The main class and the arguments that make it submit this. */
  public List<String> commandLine() {
    return List.of(
        SubmitCase.class.getName(),
        topologyName,
        benchmarkCase.name(),
        setting.probeDirectory().toString(),
        Integer.toString(setting.rate()),
        setting.broker(),
        Integer.toString(setting.redisPort()));
  }

  private void submit() throws TException {
    Config config = benchmarkCase.config();
    config.put(ProbeFiles.DIRECTORY_SETTING, setting.probeDirectory().toString());
    StormSubmitter.submitTopology(topologyName, config, benchmarkCase.topology(setting));
  }
}
