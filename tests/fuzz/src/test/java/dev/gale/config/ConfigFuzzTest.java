package dev.gale.config;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.StormVersion;
import dev.gale.bridge.client.ConfigSources;
import dev.gale.fuzz.Fuzzer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConfigFuzzTest {
  @Test
  void files(@TempDir Path dir) {
    Fuzzer.ofText(
            500,
            """
            topology.workers: 2
            nimbus.seeds: ["a", 'b']
            gale.target: yarn
            gale.flink.options: &options
              rest: {port: 1}
            gale.components:
              split: {executors: 4}
            """,
            """
            own: &own [!!int 1, !!binary YQ==, !!set {a}, 2024-01-01, 0x1F, 1:30, "\\u00e9"]
            copy: {<<: {a: *own}, ? key : !!float 1}
            topology.kryo.register: [a.B, {c.D: e.F}]
            topology.spout.wait.strategy: backtype.storm.spout.SleepSpoutWaitStrategy
            gale.storm.version: >-
              1.2
            """)
        .refusingWith(RefusedException.class)
        .feed(
            yaml ->
                read(
                    new ConfigSources(null, null, List.of(), Files.write(dir.resolve("a"), yaml))));
  }

  @Test
  void options() {
    Fuzzer.ofText(
            500,
            "topology.workers=2",
            "nimbus.seeds=[\"a\"]",
            "gale.flink.options={\"rest\": {\"port\": 1}, \"files\": [\"a\"]}",
            "gale.components={\"split\": {\"executors\": 4}}")
        .refusingWith(RefusedException.class)
        .feedText(option -> read(new ConfigSources(null, null, List.of(option), null)));
  }

  @Test
  void stormVersions() {
    Fuzzer.ofText(1000, "1.2.2", "0.9.2-incubating", "2.x").feedText(StormVersion::parse);
  }

  private static void read(ConfigSources sources) {
    OperatorConfig.read(sources, warning -> {}).target();
  }
}
