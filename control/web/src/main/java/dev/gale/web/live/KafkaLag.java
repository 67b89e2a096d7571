package dev.gale.web.live;

import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import dev.gale.bridge.RefusedException;
import dev.gale.bridge.cluster.Hosting;
import dev.gale.nimbus.topologies.RunningTopology;
import dev.gale.secrets.Secrets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.storm.daemon.StormCommon;
import org.jspecify.annotations.Nullable;

/** How far Kafka spouts are behind, by the offsets that their groups have committed. */
public final class KafkaLag {
  private static final String DISABLED = "ui.disable.spout.lag.monitoring";

  private static final String CANNOT_READ = "Cannot read the offsets from Kafka: ";
  private static final String TOPICS = LagConnection.PREFIX + "topics";
  private static final String GROUP = LagConnection.PREFIX + "groupid";

  /**
   * One reading.
   *
   * @param error says why there are no partitions
   */
  public record Spout(
      String id,
      List<Partition> partitions,
      @Nullable String error,
      Brokers brokers,
      Duration took) {}

  /** What a reading tells of a spout's brokers. */
  public enum Brokers {
    /** Also if they were only too slow for it. */
    UP,
    DOWN,
    /** The server may not use the spout's settings. */
    NOT_ASKED
  }

  /** {@code committed} is -1 until the group has committed. */
  public record Partition(String topic, int number, long committed, long head) {
    public long lag() {
      return head - Math.max(0, committed);
    }
  }

  private final boolean isDisabled;
  private final LagConnection connection;
  private final CachedQuery<List<Spout>> lags =
      new CachedQuery<>("lag", Duration.ofSeconds(10), this::measure);

  public KafkaLag(Map<String, Object> settings, Hosting hosting) {
    connection = LagConnection.of(settings, hosting);
    isDisabled = Boolean.TRUE.equals(settings.get(DISABLED));
  }

  public List<Spout> await(RunningTopology topology) {
    return lags.await(topology);
  }

  /** By topology id. Those whose brokers take longer are left out until they have answered. */
  public Map<String, List<Spout>> gather(List<RunningTopology> topologies, Duration timeout) {
    return lags.gather(topologies, timeout);
  }

  private List<Spout> measure(RunningTopology topology) {
    return confsOfSpouts(topology).entrySet().stream()
        .map(spout -> measure(topology, spout.getKey(), spout.getValue()))
        .toList();
  }

  private Map<String, Map<String, Object>> confsOfSpouts(RunningTopology topology) {
    Map<String, Map<String, Object>> spouts = new HashMap<>();
    topology
        .plan()
        .submission()
        .topology()
        .get_spouts()
        .forEach(
            (id, spout) -> {
              Map<String, Object> conf = StormCommon.componentConf(spout);
              if (!isDisabled && conf.get(TOPICS) != null && conf.get(GROUP) != null) {
                spouts.put(id, conf);
              }
            });
    return spouts;
  }

  private Spout measure(RunningTopology topology, String id, Map<String, Object> conf) {
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    Thread.currentThread().setContextClassLoader(Admin.class.getClassLoader());
    BrokerWait wait = new BrokerWait();
    try {
      return new Spout(id, read(conf, wait), null, Brokers.UP, wait.elapsed());
    } catch (RefusedException e) {
      return new Spout(id, List.of(), e.getMessage(), Brokers.NOT_ASKED, wait.elapsed());
    } catch (BrokerWait.GaveUp e) {
      Brokers brokers = e.isOnlySlow ? Brokers.UP : Brokers.DOWN;
      return new Spout(id, List.of(), CANNOT_READ + e.getMessage(), brokers, wait.elapsed());
    } catch (KafkaException | ExecutionException | InterruptedException e) {
      String error =
          Secrets.of(topology.plan().submission()).hideIn(CANNOT_READ + Throwables.getRootCause(e));
      return new Spout(id, List.of(), error, Brokers.DOWN, wait.elapsed());
    } finally {
      Thread.currentThread().setContextClassLoader(before);
    }
  }

  private List<Partition> read(Map<String, Object> conf, BrokerWait wait)
      throws BrokerWait.GaveUp, ExecutionException, InterruptedException {
    Admin kafka = Admin.create(adminSettings(conf));
    try {
      return partitions(kafka, conf, wait);
    } finally {
      kafka.close(Duration.ZERO); // It would wait for the request that has been given up.
    }
  }

  private Map<String, Object> adminSettings(Map<String, Object> conf) {
    Map<String, Object> settings = connection.settingsOf(conf);
    // The wait gives up before the client does.
    int millis = (int) BrokerWait.LIMIT.multipliedBy(2).toMillis();
    settings.put(
        AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, (int) BrokerWait.LONGEST_SILENCE.toMillis());
    settings.put(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, millis);
    return settings;
  }

  private static List<Partition> partitions(Admin kafka, Map<String, Object> conf, BrokerWait wait)
      throws BrokerWait.GaveUp, ExecutionException, InterruptedException {
    List<String> topics =
        Splitter.on(',').omitEmptyStrings().splitToList(String.valueOf(conf.get(TOPICS)));
    var committed =
        wait.await(
            kafka,
            kafka
                .listConsumerGroupOffsets(String.valueOf(conf.get(GROUP)))
                .partitionsToOffsetAndMetadata());
    if (topics.isEmpty()) {
      // A spout that picks its topics by a pattern names none.
      topics = committed.keySet().stream().map(TopicPartition::topic).distinct().toList();
    }
    Map<TopicPartition, OffsetSpec> ends = new HashMap<>();
    for (var topic : wait.await(kafka, kafka.describeTopics(topics).allTopicNames()).values()) {
      for (var partition : topic.partitions()) {
        ends.put(new TopicPartition(topic.name(), partition.partition()), OffsetSpec.latest());
      }
    }
    List<Partition> partitions = new ArrayList<>();
    wait.await(kafka, kafka.listOffsets(ends).all())
        .forEach(
            (partition, end) -> {
              var own = committed.get(partition);
              partitions.add(
                  new Partition(
                      partition.topic(),
                      partition.partition(),
                      own == null ? -1 : own.offset(),
                      end.offset()));
            });
    return partitions;
  }
}
