package com.acme;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BalancesIT {
  private static final int KILLS = 3;
  private static final int ACCOUNTS = 20;

  private final Random random = new Random(6);
  private final Map<String, Long> balances = new HashMap<>();
  private final List<String> expected = new ArrayList<>();
  private final List<String> committed = new ArrayList<>();

  @TempDir Path folder;

  @Test
  void everyBalanceIsWrittenOnceWhileTaskManagersAreKilled() throws Exception {
    try (Broker broker = new Broker(folder);
        MiniCluster flink =
            new MiniCluster(
                new MiniClusterConfiguration.Builder()
                    .setConfiguration(options())
                    .setNumSlotsPerTaskManager(2)
                    .build())) {
      flink.start();
      Map<String, Object> client =
          Map.of(
              "bootstrap.servers",
              broker.address,
              "default.api.timeout.ms",
              (int) Loopback.DEADLINE.toMillis(),
              "isolation.level",
              "read_committed");
      try (Admin admin = Admin.create(client);
          var producer =
              new KafkaProducer<>(client, new StringSerializer(), new StringSerializer());
          var consumer =
              new KafkaConsumer<>(client, new StringDeserializer(), new StringDeserializer())) {
        admin
            .createTopics(
                List.of(
                    new NewTopic("payments", 2, (short) 1), new NewTopic("balances", 1, (short) 1)))
            .all()
            .get();
        consumer.assign(List.of(new TopicPartition("balances", 0)));
        consumer.seekToBeginning(consumer.assignment());
        StreamExecutionEnvironment program =
            new StreamExecutionEnvironment(options()).setParallelism(2);
        Balances.build(program, broker.address);
        JobID job = flink.submitJob(program.getStreamGraph().getJobGraph()).get().getJobID();

        for (int kill = 0; kill < KILLS; kill++) {
          // Payments flow until some of this attempt's are committed, and on to the kill.
          int earlier = expected.size();
          readUntil(
              consumer,
              () -> {
                pay(producer, 20);
                return committed.size() > earlier;
              });
          for (int bursts = random.nextInt(1, 30); bursts > 0; bursts--) {
            pay(producer, 100);
          }
          flink.terminateTaskManager(kill).get();
          flink.startTaskManager();
        }
        pay(producer, 500);
        readUntil(consumer, () -> committed.size() >= expected.size());
        flink
            .stopWithSavepoint(job, folder.toUri().toString(), false, SavepointFormatType.CANONICAL)
            .get();
        readUntil(
            consumer,
            () ->
                consumer.assignment().stream()
                    .allMatch(
                        partition ->
                            consumer.position(partition)
                                >= consumer.endOffsets(List.of(partition)).get(partition)));
      }
    }
    assertThat(byAccount(committed)).hasSize(ACCOUNTS).isEqualTo(byAccount(expected));
  }

  private Configuration options() {
    return Loopback.flinkOptions()
        .set(CheckpointingOptions.CHECKPOINTING_INTERVAL, Duration.ofMillis(300))
        .set(
            CheckpointingOptions.CHECKPOINTS_DIRECTORY,
            folder.resolve("checkpoints").toUri().toString())
        .set(RestartStrategyOptions.RESTART_STRATEGY, "fixed-delay")
        .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_ATTEMPTS, 100)
        .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_DELAY, Duration.ofMillis(200));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A lost payment fails the comparison.
  private void pay(KafkaProducer<String, String> producer, int payments) {
    for (int i = 0; i < payments; i++) {
      String account = "account-" + random.nextInt(ACCOUNTS);
      long cents = random.nextInt(1, 10_000);
      producer.send(new ProducerRecord<>("payments", account, account + " " + cents));
      expected.add(account + " " + balances.merge(account, cents, Long::sum));
    }
    producer.flush();
  }

  private void readUntil(KafkaConsumer<String, String> consumer, BooleanSupplier isDone) {
    await()
        .atMost(Loopback.DEADLINE)
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(10))
        .until(
            () -> {
              consumer.poll(Duration.ofMillis(20)).forEach(record -> committed.add(record.value()));
              return isDone.getAsBoolean();
            });
  }

  private static Map<String, List<String>> byAccount(List<String> lines) {
    return lines.stream()
        .collect(Collectors.groupingBy(line -> line.substring(0, line.indexOf(' '))));
  }
}
