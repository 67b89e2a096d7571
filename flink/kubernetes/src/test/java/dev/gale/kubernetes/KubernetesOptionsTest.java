package dev.gale.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gale.bridge.ClassPath;
import dev.gale.bridge.Deployment;
import dev.gale.bridge.WorkerSetup;
import dev.gale.flink.control.Launch;
import dev.gale.flink.internal.FlinkInternals;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.kubernetes.configuration.KubernetesConfigOptions;
import org.junit.jupiter.api.Test;

class KubernetesOptionsTest {
  private static final String S3 = "s3://bucket/gale";
  private static final String HDFS = "hdfs://namenode/gale";
  private static final String PLUGINS = "containerized.taskmanager.env.ENABLE_BUILT_IN_PLUGINS";

  @Test
  void workerMayGoFarBeyondItsRequest() {
    assertThat(options(S3, Map.of()).toMap())
        .containsEntry("kubernetes.taskmanager.cpu.amount", "1.0")
        .containsEntry("kubernetes.taskmanager.cpu.limit-factor", "64.0")
        .containsEntry("kubernetes.taskmanager.memory.limit-factor", "2.0");
    assertThat(options(S3, Map.of("kubernetes.taskmanager.cpu.amount", "0.25")).toMap())
        .containsEntry("kubernetes.taskmanager.cpu.limit-factor", "256.0");
    assertThat(options(S3, Map.of("kubernetes.taskmanager.cpu.limit-factor", "3")).toMap())
        .containsEntry("kubernetes.taskmanager.cpu.limit-factor", "3");
  }

  @Test
  void usersHighAvailabilityAndTolerationsStay() {
    Configuration options =
        options(
            S3,
            Map.of(
                "high-availability", "zookeeper",
                "high-availability.storageDir", "s3://other",
                "kubernetes.jobmanager.tolerations",
                    "key:node.kubernetes.io/unreachable,tolerationSeconds:99"));

    assertThat(options.toMap())
        .containsEntry("high-availability.type", "zookeeper")
        .containsEntry("high-availability.storageDir", "s3://other");
    assertThat(options.get(KubernetesConfigOptions.JOB_MANAGER_TOLERATIONS))
        .map(toleration -> toleration.get("key") + " " + toleration.get("tolerationSeconds"))
        .containsExactly("node.kubernetes.io/unreachable 99", "node.kubernetes.io/not-ready 10");
  }

  @Test
  void highAvailabilityCannotBeTurnedOff() {
    assertThatThrownBy(() -> options(S3, Map.of("high-availability.type", "none")))
        .hasMessageContainingAll("outlive their JobManager", "high-availability.type");
  }

  @Test
  void keyIsMadeUnlessTheUserHasSetUpTls() {
    assertThat(options(S3, Map.of()).get(KubernetesOptions.GENERATE_KEY)).isTrue();
    assertThat(
            options(S3, Map.of("security.ssl.internal.enabled", "true"))
                .get(KubernetesOptions.GENERATE_KEY))
        .isFalse();
  }

  @Test
  void officialImageLoadsThePluginsForTheTopologysFolders() {
    assertThat(options(S3, Map.of("execution.checkpointing.dir", "gs://state")).toMap())
        .containsEntry(
            PLUGINS,
            "flink-gs-fs-hadoop-V.jar;flink-s3-fs-hadoop-V.jar"
                .replace("V", FlinkInternals.version()));
    assertThat(options(S3, Map.of("kubernetes.container.image.ref", "acme/flink")).toMap())
        .doesNotContainKey(PLUGINS);
  }

  @Test
  void hdfsNeedsAnotherImage() {
    assertThatThrownBy(() -> options(HDFS, Map.of()))
        .hasMessageContainingAll(HDFS, "FILE_SYSTEM=hdfs", "kubernetes.container.image.ref");
    assertThat(
            options(HDFS, Map.of("kubernetes.container.image", "acme/flink"))
                .get(KubernetesConfigOptions.CONTAINER_IMAGE))
        .isEqualTo("acme/flink");
  }

  @Test
  void dockerfileHasTheFlinkAndHadoopThatGaleIsTestedWith() throws IOException {
    var hadoop =
        Pattern.compile("<hadoop.version>(.*)<")
            .matcher(Files.readString(Path.of("../../pom.xml")));
    assertThat(hadoop.find()).isTrue();
    assertThat(Path.of("Dockerfile"))
        .content()
        .contains(
            "FROM flink:" + FlinkInternals.version() + "-java17",
            "hadoop-client-api:" + hadoop.group(1),
            "hadoop-client-runtime:" + hadoop.group(1));
  }

  private static Configuration options(String storage, Map<String, String> user) {
    var deployment =
        new Deployment(
            "words-1",
            "words",
            2,
            List.of(),
            ClassPath.INHERITED,
            WorkerSetup.DEFAULT,
            new byte[0],
            new byte[0]);
    return KubernetesOptions.of(Launch.of(deployment, user, storage));
  }
}
