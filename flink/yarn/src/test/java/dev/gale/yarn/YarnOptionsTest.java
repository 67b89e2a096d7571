package dev.gale.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.bridge.ClassPath;
import dev.gale.bridge.Deployment;
import dev.gale.bridge.WorkerSetup;
import dev.gale.flink.control.Launch;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class YarnOptionsTest {

  private static Map<String, String> options(boolean isOneHost, Map<String, String> user) {
    WorkerSetup setup = new WorkerSetup(768, 0, 2.2, List.of(), Map.of(), WorkerSetup.Jvm.DEFAULT);
    Deployment deployment =
        new Deployment(
            "t-1", "t", 1, List.of(), ClassPath.INHERITED, setup, new byte[0], new byte[0]);
    return YarnOptions.of(Launch.of(deployment, user, "hdfs:///gale"), isOneHost, null).toMap();
  }

  @Test
  void onOneHostPortsBindToLoopback() {
    assertThat(options(true, Map.of()))
        .containsEntry("rest.bind-address", "127.0.0.1")
        .containsEntry("gale.rest.guard", "true")
        .containsEntry("gale.yarn.generate-key", "false");
  }

  @Test
  void acrossHostsPortsDemandAKeyUnlessTheUserSetsUpTls() {
    assertThat(options(false, Map.of()))
        .doesNotContainKey("rest.bind-address")
        .containsEntry("gale.yarn.generate-key", "true");
    assertThat(options(false, Map.of("security.ssl.internal.enabled", "true")))
        .containsEntry("gale.yarn.generate-key", "false");
  }

  @Test
  void roundsCoresUpAndKeepsTheUsersTags() {
    Map<String, String> options = options(true, Map.of("yarn.tags", "team"));
    assertThat(options).containsEntry("yarn.containers.vcores", "3");
    assertThat(options.get("yarn.tags")).matches("gale,gale-launch:[0-9a-f]+,team");
  }
}
