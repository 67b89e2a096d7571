package dev.gale.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.gale.zookeeper.LoopbackZooKeeper;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.apache.storm.shade.org.apache.zookeeper.KeeperException;
import org.apache.storm.shade.org.apache.zookeeper.ZooKeeper;
import org.apache.storm.utils.NimbusClient;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One master of a cluster whose ZooKeeper is not Gale's. */
class UsersZooKeeperIT {
  @TempDir Path dir;

  @Test
  void othersCannotReadWhatItKeepsThereAndStormsClientFindsIt() throws Exception {
    Path conf = Files.createDirectories(dir.resolve("conf"));
    try (var zooKeeper = LoopbackZooKeeper.start(dir.resolve("zookeeper"), 0);
        Host master = new Host(Host.newNetwork() + 1, dir, conf)) {
      Files.writeString(
          conf.resolve("storm.yaml"),
          """
          nimbus.seeds: [%s]
          storm.zookeeper.servers: [127.0.0.1]
          storm.zookeeper.port: %d
          gale.storage.dir: %s
          """
              .formatted(master.address(), zooKeeper.port(), dir.resolve("shared")));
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
    }
  }
}
