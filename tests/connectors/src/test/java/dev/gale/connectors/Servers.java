package dev.gale.connectors;

import static org.junit.jupiter.api.Assertions.assertAll;

import dev.gale.bench.engine.Checkout;
import dev.gale.bench.engine.storm.StormCluster;
import dev.gale.bench.servers.Server;
import dev.gale.support.Kafka;
import dev.gale.yarn.HadoopServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.apache.commons.io.file.PathUtils;
import org.apache.hadoop.fs.FileSystem;
import redis.clients.jedis.Jedis;

/** A real Storm cluster and the servers that connectors talk to, each with a client for tests. */
final class Servers implements AutoCloseable {
  private final Deque<AutoCloseable> lastFirst = new ArrayDeque<>();

  private StormCluster storm;
  private Kafka kafka;
  private int redisPort;
  private Jedis redis;
  private String jdbcUrl;
  private Connection postgresql;
  private FileSystem hdfs;

  /** Starts them side by side, with their logs in {@code folder}. Close this even if it throws. */
  void start(Checkout checkout, List<String> workerOptions, Path folder) throws Exception {
    Server redisServer = own(Server.fromSystem(checkout, "redis", temporaryFolder(), folder));
    Server postgresqlServer =
        own(Server.fromSystem(checkout, "postgresql", temporaryFolder(), folder));
    HadoopServers hadoop = own(new HadoopServers(folder.resolve("hadoop")));
    FutureTask<FileSystem> startingHdfs =
        new FutureTask<>(
            () -> {
              hadoop.startHdfs();
              return hadoop.hdfs();
            });
    new Thread(startingHdfs, "start-hdfs").start();
    try {
      storm = own(StormCluster.start(checkout, workerOptions, folder.resolve("storm-cluster")));
      kafka = own(Kafka.start(storm.zooKeeperPort(), folder));
    } finally {
      hdfs = own(startingHdfs.get());
    }
    redisPort = redisServer.port();
    redis = own(redisServer.connect(this::connectToRedis));
    jdbcUrl =
        "jdbc:postgresql://%s:%d/postgres?user=gale"
            .formatted(Server.HOST, postgresqlServer.port());
    postgresql = own(postgresqlServer.connect(() -> DriverManager.getConnection(jdbcUrl)));
  }

  private Jedis connectToRedis() {
    Jedis client = new Jedis(Server.HOST, redisPort, /* timeout= */ 60_000);
    client.ping();
    return client;
  }

  /** Not in the checkout, where PostgreSQL's user may not be able to go. */
  private Path temporaryFolder() throws IOException {
    Path folder = Files.createTempDirectory("gale-connectors-");
    own(() -> PathUtils.deleteDirectory(folder));
    return folder;
  }

  private <T extends AutoCloseable> T own(T resource) {
    lastFirst.push(resource);
    return resource;
  }

  StormCluster storm() {
    return storm;
  }

  Kafka kafka() {
    return kafka;
  }

  int redisPort() {
    return redisPort;
  }

  Jedis redis() {
    return redis;
  }

  String jdbcUrl() {
    return jdbcUrl;
  }

  Connection postgresql() {
    return postgresql;
  }

  FileSystem hdfs() {
    return hdfs;
  }

  @Override
  public void close() {
    assertAll(lastFirst.stream().map(resource -> resource::close));
  }
}
