package com.acme;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.redis.common.config.JedisPoolConfig;
import org.apache.storm.redis.state.RedisKeyValueStateProvider;
import org.apache.storm.spout.CheckPointState;
import org.apache.storm.thrift.TException;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import redis.clients.jedis.Jedis;

/**
 * The jar's main class. It submits two topologies that read the same orders from Kafka.
 *
 * @param run names this submission in all that it writes
 * @param firstUnfinished the id from which on orders are left in flight, for the next run to finish
 */
public record Shop(
    String run, int firstUnfinished, String kafka, int redisPort, String jdbcUrl, String hdfsUrl)
    implements Serializable {
  public static final String ORDERS_TOPIC = "orders";
  public static final List<String> TOPOLOGIES = List.of(Billing.NAME, Sales.NAME);

  static final Fields ORDER = new Fields("id", "item", "quantity");

  private static final String HOST = "127.0.0.1";

  /** So long that a slow machine meets no timeout. */
  private static final int TIMEOUT_SECS = 300;

  public static void main(String[] args) throws TException {
    new Shop(
            args[0],
            Integer.parseInt(args[1]),
            args[2],
            Integer.parseInt(args[3]),
            args[4],
            args[5])
        .submit();
  }

  /** The main class and the arguments that make it submit this. */
  public List<String> commandLine() {
    return List.of(
        Shop.class.getName(), run, "" + firstUnfinished, kafka, "" + redisPort, jdbcUrl, hdfsUrl);
  }

  private void submit() throws TException {
    Config config = new Config();
    config.setMessageTimeoutSecs(TIMEOUT_SECS);
    config.put(Config.TOPOLOGY_STATE_PROVIDER, RedisKeyValueStateProvider.class.getName());
    config.put(
        Config.TOPOLOGY_STATE_PROVIDER_CONFIG,
        "{\"jedisPoolConfig\": {\"host\": \"%s\", \"port\": %d, \"timeout\": %d}}"
            .formatted(HOST, redisPort, TIMEOUT_SECS * 1000));
    config.put(Config.TOPOLOGY_STATE_CHECKPOINT_INTERVAL, 250);
    // State is stored by task id, and an acker for each worker would shift those.
    config.setNumAckers(1);
    // Storm does not register this itself, yet sends it between workers.
    config.registerSerialization(CheckPointState.Action.class);
    StormSubmitter.submitTopology(Billing.NAME, config, Billing.topology(this));
    StormSubmitter.submitTopology(
        Sales.NAME,
        Map.of(Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS, TIMEOUT_SECS),
        Sales.topology(this));
  }

  static Values order(ConsumerRecord<String, String> record) {
    return new Values(Integer.valueOf(record.key()), record.value(), 1);
  }

  /** Tells the test something, through a set in Redis. */
  void note(String key, long value) {
    try (Jedis redis = new Jedis(HOST, redisPort, TIMEOUT_SECS * 1000)) {
      redis.sadd(key, Long.toString(value));
    }
  }

  JedisPoolConfig redis() {
    return new JedisPoolConfig.Builder()
        .setHost(HOST)
        .setPort(redisPort)
        .setTimeout(TIMEOUT_SECS * 1000)
        .build();
  }
}
