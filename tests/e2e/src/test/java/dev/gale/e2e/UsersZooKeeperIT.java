package dev.gale.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.gale.zookeeper.LoopbackZooKeeper;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.storm.shade.org.apache.zookeeper.KeeperException;
import org.apache.storm.shade.org.apache.zookeeper.ZooKeeper;
import org.apache.storm.utils.NimbusClient;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One master of a cluster whose ZooKeeper is not Gale's, and whose storage is on S3. */
@Tag("long")
class UsersZooKeeperIT {
  @TempDir Path dir;

  @Test
  void othersCannotReadWhatItKeepsThereAndStormsClientFindsIt() throws Exception {
    Path conf = Files.createDirectories(dir.resolve("conf"));
    try (var zooKeeper = LoopbackZooKeeper.start(dir.resolve("zookeeper"), 0);
        S3Server s3 = new S3Server(dir);
        Host master = new Host(Host.newNetwork() + 1, dir, conf, S3Server.ENVIRONMENT)) {
      Files.writeString(
          conf.resolve("storm.yaml"),
          """
          nimbus.seeds: [%s]
          storm.zookeeper.servers: [127.0.0.1]
          storm.zookeeper.port: %d
          gale.storage.dir: %s/gale
          gale.flink.options: %s
          """
              .formatted(
                  master.address(),
                  zooKeeper.port(),
                  S3Server.BUCKET,
                  new ObjectMapper().writeValueAsString(s3.flinkOptions())));
      s3.createBucket();
      Shell gale = master.gale();
      gale.ok("cluster", "init");
      Files.move(conf.resolve("keys"), dir.resolve("keys"));
      assertThat(gale.fails(1, "cluster", "run", "--port=0", "--flink-port=0"))
          .contains("Copy that cluster's 'keys'");
      Files.move(dir.resolve("keys"), conf.resolve("keys"));

      master.run();
      gale.ok("cluster", "add-user", "bob", dir.resolve("bob"));
      await()
          .atMost(Duration.ofSeconds(Gale.DEADLINE_SECONDS))
          .until(() -> master.status().path("state").asText().equals("running"));

      assertThat(master.daemons()).doesNotContainKey("zookeeper");
      String id = Files.readString(conf.resolve("keys/cluster-id")).strip();
      ZooKeeper stranger = new ZooKeeper("127.0.0.1:" + zooKeeper.port(), 30_000, event -> {});
      try {
        assertThatThrownBy(() -> stranger.getChildren("/gale-" + id, false))
            .isInstanceOf(KeeperException.NoAuthException.class);
      } finally {
        stranger.close();
      }
      Map<String, Object> bob =
          Utils.merge(
              Utils.readDefaultConfig(),
              Utils.findAndReadConfigFile(dir.resolve("bob/storm.yaml").toString()));
      try (NimbusClient storm = NimbusClient.Builder.withConf(bob).build()) {
        assertThat(storm.getClient().getLeader().get_host()).isEqualTo(master.address());
      }
      gale.ok("jar", Gale.FIXTURES, "com.acme.ManyKeys", 50);
      await()
          .atMost(Duration.ofSeconds(Gale.DEADLINE_SECONDS))
          .until(() -> gale.run("logs", "many keys").out().contains("All 50 are acked"));
    }
  }
}
