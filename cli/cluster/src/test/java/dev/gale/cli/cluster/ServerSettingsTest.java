package dev.gale.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.bridge.client.TargetChoice;
import dev.gale.bridge.client.TargetKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServerSettingsTest {
  private final List<String> warnings = new ArrayList<>();

  private static ServerSettings with(TargetChoice target) {
    return new ServerSettings(7000, null, Map.of("nimbus.thrift.port", 7000), target, null);
  }

  @ParameterizedTest
  @CsvSource({"YARN, high-availability.cluster-id", ", rest.address", ", kubernetes.namespace"})
  void anotherClustersOptionsAndStorageAreLeftToIt(TargetKind kind, String option) {
    TargetChoice own =
        with(new TargetChoice(kind, Map.of(option, "prod"), "/prod")).forCluster(warnings::add);
    assertThat(own.flinkOptions()).isEmpty();
    assertThat(own.storageDir()).isNull();
    assertThat(warnings).singleElement().asString().contains("names another Flink");
  }

  @Test
  void portThatClientsWouldMissIsWarnedOf() {
    ServerSettings settings = with(new TargetChoice(null, Map.of(), null));
    settings.warnOfOtherPorts(new ClusterPlan.Ports(7000, 2, 3, null), warnings::add);
    settings.warnOfOtherPorts(new ClusterPlan.Ports(7001, 2, 3, null), warnings::add);
    assertThat(warnings).singleElement().asString().contains("nimbus.thrift.port: 7000", "7001");
  }
}
