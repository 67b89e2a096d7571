package dev.gale.connectors;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.gale.bridge.state.StateStore;
import dev.gale.runtime.kafkabolt.KafkaBoltTask;
import dev.gale.support.Build;
import dev.gale.support.CommittedReader;
import dev.gale.support.Kafka;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.MockProducer;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.storm.kafka.bolt.KafkaBolt;
import org.apache.storm.kafka.bolt.PreparableCallback;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Tuple;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Drives a KafkaBolt by hand, through cuts, commits and restores. */
class KafkaBoltIT {
  private static final String NAME = "gale-id-spout-0";
  private static Kafka kafka;

  private String topic;
  private CommittedReader reader;
  private final List<ConsumerRecord<String, String>> read = new ArrayList<>();
  private final List<Task> tasks = new ArrayList<>();

  @BeforeAll
  static void startKafka() throws IOException, InterruptedException {
    kafka = Kafka.startWithZooKeeper(Build.scratch("kafka-bolt"));
  }

  @AfterAll
  static void stopKafka() throws IOException {
    kafka.close();
  }

  @BeforeEach
  void createTopic() throws Exception {
    topic = UUID.randomUUID().toString();
    kafka.createTopic(topic);
    reader = kafka.readCommitted(topic);
  }

  @AfterEach
  void close() {
    tasks.forEach(task -> task.task.cleanup());
    reader.close();
  }

  @ParameterizedTest
  @CsvSource({"true, false", "true, true", "false, false"})
  void writesOnlyWhatACompletedCheckpointHolds(boolean isAsync, boolean firesAndForgets) {
    KafkaBolt<String, String> bolt = bolt();
    bolt.setAsync(isAsync);
    bolt.setFireAndForget(firesAndForgets);
    Task task = new Task(bolt, Checkpoint.NONE);
    task.execute("held");
    task.cut(1);
    task.execute("later");
    task.cut(2);

    assertThat(task.outcomes).containsExactly("ack held", "ack later");
    assertThat(reader.readOn()).isEmpty();
    task.task.commitUpTo(1);
    assertTopicHolds("held");
  }

  @Test
  void restoreWritesWhatTheLastLifeHadNot() {
    Task first = new Task(bolt(), Checkpoint.NONE);
    first.execute("written");
    first.cut(1);
    first.execute("unwritten");
    Checkpoint both = first.cut(2);
    first.task.commitUpTo(1);
    first.execute("rolled back");
    first.cut(3);

    Task second = new Task(bolt(), both);
    second.task.commitUpTo(3); // Not a cut of its own.
    assertTopicHolds("written");
    second.execute("replayed");
    Checkpoint ofTwoLives = second.cut(4);
    second.task.commitUpTo(4);

    Task third = new Task(bolt(), ofTwoLives);
    third.finishWith("last");
    assertTopicHolds("written", "unwritten", "replayed", "last");
    assertThat(third.cut(Long.MAX_VALUE).table()).as("once all is written").isEmpty();
    assertThat(third.outcomes).containsExactly("ack last");
  }

  @Test
  void replacedLifeCannotWrite() {
    Task frozen = new Task(bolt(), Checkpoint.NONE);
    frozen.execute("once");
    Task next = new Task(bolt(), frozen.cut(1));

    assertThatThrownBy(() -> frozen.task.commitUpTo(1)).hasMessageContainingAll(NAME, topic);
    next.finishWith("last");
    assertTopicHolds("once", "last");
  }

  /** Their chunks have the same numbers. */
  @Test
  void markerOfAnotherHistoryHidesNothing() {
    Task saved = new Task(bolt(), Checkpoint.NONE);
    saved.execute("in the savepoint");
    Checkpoint savepoint = saved.cut(1);
    new Task(bolt(), Checkpoint.NONE).finishWith("started empty");

    new Task(bolt(), savepoint).finishWith("last");
    assertTopicHolds("started empty", "in the savepoint", "last");
  }

  @Test
  void expiredMarkerLosesNothingAndIsReported() throws Exception {
    Task first = new Task(bolt(), Checkpoint.NONE);
    first.finishWith("early");
    first.execute("in doubt");
    Checkpoint last = first.cut(Long.MAX_VALUE);
    assertTopicHolds("early");
    kafka.deleteGroup(NAME);

    Task second = new Task(bolt(), last);
    assertThat(second.outcomes).singleElement().asString().contains(NAME, "expired");
    second.finishWith("last");
    assertTopicHolds("early", "in doubt", "last");
  }

  @Test
  void largeBacklogLeavesTheHeapAndGoesInSeveralTransactions() {
    Task first = new Task(bolt(), Checkpoint.NONE);
    List<String> values = IntStream.range(0, 60).mapToObj(i -> i + "x".repeat(100_000)).toList();
    values.forEach(first::execute);
    assertThat(first.table).hasSizeGreaterThan(15);
    Checkpoint large = first.cut(1);
    first.task.commitUpTo(1);

    new Task(bolt(), large).finishWith("last");
    assertTopicHolds(Stream.concat(values.stream(), Stream.of("last")).toArray(String[]::new));
    assertThat(read.get(59).offset()).as("past the end of a transaction").isEqualTo(60);
  }

  @Test
  void recordThatKafkaWouldRefuseFailsOnlyItsTuple() {
    List<String> heard = new ArrayList<>();
    KafkaBolt<String, String> bolt =
        bolt(new KafkaBolt<>(), Map.of(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, "200"));
    Task task = new Task(bolt.withProducerCallback(new Listener(heard)), Checkpoint.NONE);
    String large = "x".repeat(200);
    task.execute(large);
    task.finishWith("small");

    assertThat(task.outcomes).hasSize(3).endsWith("fail " + large, "ack small");
    assertThat(heard).containsExactly("prepared", "RecordTooLargeException at -1", "written at 0");
    assertTopicHolds("small");
  }

  @Test
  void usersSerializersPartitionerAndInterceptorRunOnce() {
    KafkaBolt<String, String> subclass =
        new KafkaBolt<>() {
          @Override
          protected Producer<String, String> mkProducer(Properties properties) {
            return new KafkaProducer<>(
                properties, (unused, key) -> null, (unused, text) -> (text + "!").getBytes(UTF_8));
          }
        };
    Map<String, String> settings =
        Map.of(
            ProducerConfig.ACKS_CONFIG, "0",
            ProducerConfig.PARTITIONER_CLASS_CONFIG, ByLength.class.getName(),
            ProducerConfig.INTERCEPTOR_CLASSES_CONFIG, Stamping.class.getName());
    Task task = new Task(bolt(subclass, settings), Checkpoint.NONE);
    task.execute("odd");
    task.finishWith("even");

    assertTopicHolds("odd!", "even!");
    assertThat(read)
        .allSatisfy(
            record -> {
              assertThat(record.key()).isNull();
              assertThat(record.partition()).isEqualTo(record.value().equals("odd!") ? 1 : 0);
              assertThat(record.headers())
                  .containsExactly(new RecordHeader("stamp", new byte[] {7}));
            });
    assertThat(Stamping.ACKNOWLEDGED).hasValue(2);
  }

  @Test
  void doesNotOpenWhileNoBrokerAnswers() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      Map<String, String> settings =
          Map.of(
              ProducerConfig.BOOTSTRAP_SERVERS_CONFIG,
              "127.0.0.1:" + silent.getLocalPort(),
              ProducerConfig.MAX_BLOCK_MS_CONFIG,
              "100");

      assertThatThrownBy(() -> new Task(bolt(new KafkaBolt<>(), settings), Checkpoint.NONE))
          .hasMessageContainingAll("Cannot start Kafka transactions", NAME);
    }
  }

  @Test
  void refusesProducersThatCouldSendPastIt() {
    KafkaBolt<String, String> wrapping =
        new KafkaBolt<>() {
          @Override
          protected Producer<String, String> mkProducer(Properties properties) {
            return new MockProducer<>();
          }
        };
    class Keeping extends KafkaBolt<String, String> {
      transient Producer<String, String> kept;

      @Override
      protected Producer<String, String> mkProducer(Properties properties) {
        kept = super.mkProducer(properties);
        return kept;
      }
    }

    assertThatThrownBy(() -> new Task(bolt(wrapping, Map.of()), Checkpoint.NONE))
        .hasMessageContainingAll("gale.kafka.exactly.once", "MockProducer");
    assertThatThrownBy(() -> new Task(bolt(new Keeping(), Map.of()), Checkpoint.NONE))
        .hasMessageContaining("field 'kept'");
  }

  /** The last value comes in the last transaction, so none that repeats can still be on its way. */
  private void assertTopicHolds(String... values) {
    await()
        .atMost(Build.DEADLINE)
        .pollDelay(Duration.ZERO)
        .pollInSameThread()
        .until(
            () -> {
              read.addAll(reader.readOn());
              return read.size() >= values.length;
            });
    assertThat(read).extracting(ConsumerRecord::value).containsExactlyInAnyOrder(values);
  }

  private KafkaBolt<String, String> bolt() {
    return bolt(new KafkaBolt<>(), Map.of());
  }

  private KafkaBolt<String, String> bolt(
      KafkaBolt<String, String> bolt, Map<String, String> settings) {
    Properties producer = new Properties();
    producer.put(ProducerConfig.BOOTSTRAP_SERVERS_CONFIG, kafka.address());
    producer.put(ProducerConfig.KEY_SERIALIZER_CLASS_CONFIG, StringSerializer.class.getName());
    producer.put(ProducerConfig.VALUE_SERIALIZER_CLASS_CONFIG, StringSerializer.class.getName());
    producer.putAll(settings);
    return bolt.withProducerProperties(producer).withTopicSelector(topic);
  }

  private record Checkpoint(Map<String, String> notes, Map<String, byte[]> table) {
    static final Checkpoint NONE = new Checkpoint(Map.of(), Map.of());
  }

  /** One life of a task, with its store in memory. */
  private final class Task implements StateStore.Table {
    final KafkaBoltTask task;
    final Map<String, byte[]> table;
    final List<String> outcomes = new ArrayList<>();

    Task(KafkaBolt<String, String> bolt, Checkpoint restored) {
      table = new HashMap<>(restored.table());
      StateStore store = (component, place, name, keyGroup) -> this;
      task = new KafkaBoltTask(bolt, () -> store, component -> restored.notes());
      task.prepare(
          Map.of(),
          KafkaPositionIT.contextOf(0, 1),
          new OutputCollector(null) {
            @Override
            public void ack(Tuple input) {
              outcomes.add("ack " + input.getValueByField("message"));
            }

            @Override
            public void fail(Tuple input) {
              outcomes.add("fail " + input.getValueByField("message"));
            }

            @Override
            public void reportError(Throwable error) {
              outcomes.add(error.toString());
            }
          });
      tasks.add(this);
    }

    /** All have one key, and so one partition. */
    void execute(String message) {
      InvocationHandler tuple =
          (proxy, method, args) ->
              switch (method.getName()) {
                case "contains" -> true;
                case "getValueByField" -> args[0].equals("key") ? "key" : message;
                default -> "source";
              };
      task.execute(
          (Tuple)
              Proxy.newProxyInstance(
                  Tuple.class.getClassLoader(), new Class<?>[] {Tuple.class}, tuple));
    }

    Checkpoint cut(long id) {
      Map<String, String> notes = new HashMap<>();
      task.save(id, notes);
      return new Checkpoint(notes, Map.copyOf(table));
    }

    void finishWith(String message) {
      execute(message);
      cut(100);
      task.commitUpTo(100);
    }

    @Override
    public byte @Nullable [] get(byte[] key) {
      return table.get(Arrays.toString(key));
    }

    @Override
    public void write(List<Map.Entry<byte[], byte @Nullable []>> changes) {
      changes.forEach(
          change ->
              table.compute(Arrays.toString(change.getKey()), (key, old) -> change.getValue()));
    }

    @Override
    public Iterator<Map.Entry<byte[], byte[]>> scan() {
      throw new UnsupportedOperationException();
    }
  }

  private record Listener(List<String> heard) implements PreparableCallback {
    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context) {
      heard.add("prepared");
    }

    @Override
    public void onCompletion(RecordMetadata place, Exception failure) {
      heard.add(
          (failure == null ? "written" : failure.getClass().getSimpleName())
              + " at "
              + place.offset());
    }
  }

  /** It needs the value as an object. */
  public static final class ByLength implements Partitioner {
    @Override
    public int partition(
        String topic, Object key, byte[] keyBytes, Object value, byte[] bytes, Cluster cluster) {
      return ((String) value).length() % cluster.partitionCountForTopic(topic);
    }

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void close() {}
  }

  public static final class Stamping implements ProducerInterceptor<String, String> {
    static final AtomicInteger ACKNOWLEDGED = new AtomicInteger();

    @Override
    public ProducerRecord<String, String> onSend(ProducerRecord<String, String> record) {
      record.headers().add("stamp", new byte[] {7});
      return record;
    }

    @Override
    public void onAcknowledgement(RecordMetadata place, Exception failure) {
      ACKNOWLEDGED.incrementAndGet();
    }

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void close() {}
  }
}
