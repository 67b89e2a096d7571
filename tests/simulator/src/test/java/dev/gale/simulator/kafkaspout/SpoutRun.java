package dev.gale.simulator.kafkaspout;

import static java.util.stream.Collectors.toSet;

import com.codahale.metrics.MetricSet;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.storm.Config;
import org.apache.storm.kafka.spout.KafkaSpout;
import org.apache.storm.kafka.spout.KafkaSpoutConfig;
import org.apache.storm.kafka.spout.KafkaSpoutRetryExponentialBackoff;
import org.apache.storm.kafka.spout.KafkaSpoutRetryExponentialBackoff.TimeInterval;
import org.apache.storm.kafka.spout.KafkaTupleListener;
import org.apache.storm.kafka.spout.subscription.ManualPartitioner;
import org.apache.storm.kafka.spout.subscription.TopicAssigner;
import org.apache.storm.kafka.spout.subscription.TopicFilter;
import org.apache.storm.metric.api.IMetric;
import org.apache.storm.spout.ISpoutOutputCollector;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.Time;

/** Puts a spout through a seeded sequence of all that can happen to it, and notes what it does. */
public final class SpoutRun {
  private static final int STEPS = 6000;

  private final Random random;
  private final List<String> calls = new ArrayList<>();
  private final List<Object> pending = new ArrayList<>();
  private final Broker broker;
  private final int failOdds;
  private final int maxPending;
  private Set<TopicPartition> own = Set.copyOf(Broker.PARTITIONS);
  private KafkaSpout<String, Long> spout;

  private SpoutRun(int seed) {
    random = new Random(seed);
    broker = new Broker(random, calls);
    failOdds = pick(3, 30, 3000);
    maxPending = pick(1, 20, 1500);
  }

  public static List<String> of(int seed) throws ReflectiveOperationException {
    try (var unused = new Time.SimulatedTime()) {
      SpoutRun run = new SpoutRun(seed);
      run.restart();
      for (int step = 0; step < STEPS; step++) {
        try {
          run.step();
        } catch (IllegalStateException crash) {
          run.calls.add("crash");
          run.restart();
        }
      }
      run.spout.close();
      return run.calls;
    }
  }

  private int pick(int... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private void step() throws ReflectiveOperationException {
    int dice = random.nextInt(10_000);
    if (dice < 2) {
      restart();
    } else if (dice < 3) {
      broker.rewind();
    } else if (dice < 10) {
      own = Broker.PARTITIONS.stream().filter(it -> random.nextInt(4) > 0).collect(toSet());
    } else if (dice < 20) {
      spout.deactivate();
      spout.activate();
    } else if (dice < 200) {
      broker.compact();
    } else if (dice < 500) {
      Time.advanceTime(pick(1, 20, 200));
    } else if (dice < 5500 && pending.size() < maxPending) {
      calls.add("nextTuple");
      spout.nextTuple();
    } else if (!pending.isEmpty()) {
      settle();
    }
  }

  /** Now and then a message is settled twice, as a subclass may do. */
  private void settle() {
    int index = random.nextInt(4) == 0 ? random.nextInt(pending.size()) : 0;
    Object id = random.nextInt(100) == 0 ? pending.get(index) : pending.remove(index);
    if (random.nextInt(failOdds) == 0) {
      spout.fail(id);
    } else {
      spout.ack(id);
    }
  }

  /** Its clients can be given only to a constructor that is hidden, and differs by release. */
  @SuppressWarnings("unchecked")
  private void restart() throws ReflectiveOperationException {
    pending.clear();
    broker.restartConsumer();
    Constructor<?> withClients =
        Stream.of(KafkaSpout.class.getDeclaredConstructors())
            .filter(it -> it.getParameterCount() == 3)
            .findFirst()
            .orElseThrow();
    withClients.setAccessible(true);
    Object clients =
        proxy(
            withClients.getParameterTypes()[1],
            (proxy, method, arguments) ->
                proxy(
                    method.getReturnType(),
                    method.getReturnType() == Consumer.class ? broker : (p, m, a) -> null));
    spout =
        (KafkaSpout<String, Long>) withClients.newInstance(config(), clients, new TopicAssigner());
    spout.open(
        Map.of(),
        context(),
        new SpoutOutputCollector(proxy(ISpoutOutputCollector.class, this::note)));
    spout.activate();
  }

  private KafkaSpoutConfig<String, Long> config() {
    TopicFilter topic =
        proxy(
            TopicFilter.class,
            (proxy, method, arguments) ->
                method.getReturnType() == String.class ? "topic" : Set.copyOf(Broker.PARTITIONS));
    ManualPartitioner partitioner = (all, context) -> own;
    TimeInterval delay = TimeInterval.milliSeconds(pick(0, 30));
    int nullOdds = pick(7, Integer.MAX_VALUE);
    return new KafkaSpoutConfig.Builder<String, Long>("nowhere", topic, partitioner)
        .setProp("group.id", "group")
        .setRecordTranslator(
            record -> record.value() % nullOdds == 1 ? null : new Values(record.value()),
            new Fields("offset"),
            "numbers")
        .setEmitNullTuples(random.nextInt(5) == 0)
        .setRetry(
            new KafkaSpoutRetryExponentialBackoff(
                delay, delay, pick(1, Integer.MAX_VALUE), TimeInterval.seconds(1)))
        .setTupleListener(proxy(KafkaTupleListener.class, this::note))
        .setOffsetCommitPeriodMs(pick(50, 1000, 30_000))
        .setPartitionRefreshPeriodMs(pick(100, 2000))
        .setMaxUncommittedOffsets(pick(1, 50, 1200, 10_000_000))
        .setProcessingGuarantee(
            random.nextInt(10) == 0
                ? KafkaSpoutConfig.ProcessingGuarantee.NO_GUARANTEE
                : KafkaSpoutConfig.ProcessingGuarantee.AT_LEAST_ONCE)
        .build();
  }

  private Object note(Object proxy, Method method, Object[] arguments) {
    if (method.getName().equals("emit") && arguments[2] != null) {
      pending.add(arguments[2]);
    }
    if (!Set.of("open", "toString").contains(method.getName())) {
      calls.add(method.getName() + " " + Arrays.toString(arguments));
    }
    return null;
  }

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }

  @SuppressWarnings("deprecation") // Old releases register their metrics that way.
  private static TopologyContext context() {
    return new TopologyContext(
        null,
        Map.of(Config.STORM_CLUSTER_MODE, "local"),
        Map.of(1, "spout"),
        null,
        null,
        null,
        "id",
        null,
        null,
        1,
        0,
        null,
        null,
        null,
        null,
        null,
        null,
        null) {
      @Override
      public <T extends IMetric> T registerMetric(String name, T metric, int seconds) {
        return metric;
      }

      @Override
      public void registerMetricSet(String prefix, MetricSet metrics) {}
    };
  }
}
