package com.acme.audit;

import java.io.File;
import java.io.Serializable;
import java.util.List;
import java.util.Properties;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.kafka.bolt.KafkaBolt;
import org.apache.storm.kafka.bolt.mapper.TupleToKafkaMapper;
import org.apache.storm.kafka.spout.KafkaSpoutConfig;
import org.apache.storm.thrift.TException;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Tuple;

/**
 * A topology whose tasks write down all that they do. Every tuple tree has a branch in each of its
 * two workers.
 *
 * <pre>
 * stateless: source - fork = gather = sink
 * stateful:  source - fork = count
 *                         - copy, to Kafka
 * </pre>
 *
 * @param folder for its journal
 * @param name one of those two, and its consumer group
 */
public record Audited(String broker, String folder, String name) implements Serializable {
  public static final String STATELESS = "stateless";
  public static final String STATEFUL = "stateful";

  /** Its values are the numbers from 0 on. */
  public static final String TOPIC = "numbers";

  /** The stateful topology writes each number to it, exactly once. */
  public static final String COPIES = "copies";

  /** The component that a rebalance can give up to {@link #FORK_TASKS} executors. */
  public static final String FORK = "fork";

  public static final int FORK_TASKS = 4;

  /** How many messages share a key of the state. */
  public static final int BLOCK = 500;

  private static final int WORKERS = 2;

  public static void main(String[] args) throws TException {
    new Audited(args[0], args[1], args[2]).submit();
  }

  public List<String> commandLine() {
    return List.of(Audited.class.getName(), broker, folder, name);
  }

  public boolean hasState() {
    return name.equals(STATEFUL);
  }

  /** What bolts do for each tree. */
  public List<String> steps() {
    return hasState()
        ? List.of(FORK, "count-0", "count-1")
        : List.of(FORK, "gather-0", "gather-1", "sink-0", "sink-1");
  }

  public File journal() {
    return new File(folder, name + ".journal");
  }

  /** The first bolt that finds this file deletes it and throws. */
  public File crashSwitch() {
    return new File(folder, name + ".crash");
  }

  void crashIfAsked() {
    if (crashSwitch().delete()) {
      throw new IllegalStateException("This bolt was asked to crash");
    }
  }

  private void submit() throws TException {
    TopologyBuilder builder = new TopologyBuilder();
    KafkaSpoutConfig<String, String> kafka =
        KafkaSpoutConfig.builder(broker, TOPIC)
            .setProp(ConsumerConfig.GROUP_ID_CONFIG, name)
            .setOffsetCommitPeriodMs(1000)
            .build();
    builder.setSpout("source", new Source(kafka, this), WORKERS);
    builder
        .setBolt(FORK, new Fork(this), WORKERS)
        .setNumTasks(FORK_TASKS)
        .shuffleGrouping("source");
    if (hasState()) {
      builder.setBolt("count", new Count(this), WORKERS).allGrouping(FORK);
      builder.setBolt("copy", copier(), WORKERS).shuffleGrouping(FORK);
    } else {
      builder.setBolt("gather", new Gather(this), WORKERS).allGrouping(FORK);
      builder.setBolt("sink", new Sink(this), WORKERS).shuffleGrouping("gather");
    }
    Config conf = new Config();
    conf.setNumWorkers(WORKERS);
    conf.setMaxSpoutPending(2000);
    conf.setMessageTimeoutSecs(10);
    conf.put(Config.TOPOLOGY_STATE_CHECKPOINT_INTERVAL, 500);
    if (hasState()) {
      conf.put("gale.kafka.exactly.once", true);
    }
    StormSubmitter.submitTopology(name, conf, builder.createTopology());
  }

  private KafkaBolt<String, String> copier() {
    Properties producer = new Properties();
    producer.put(ProducerConfig.BOOTSTRAP_SERVERS_CONFIG, broker);
    producer.put(ProducerConfig.KEY_SERIALIZER_CLASS_CONFIG, StringSerializer.class.getName());
    producer.put(ProducerConfig.VALUE_SERIALIZER_CLASS_CONFIG, StringSerializer.class.getName());
    return new KafkaBolt<String, String>()
        .withProducerProperties(producer)
        .withTopicSelector(COPIES)
        .withTupleToKafkaMapper(new NumberAsText());
  }

  private static final class NumberAsText implements TupleToKafkaMapper<String, String> {
    @Override
    public String getKeyFromTuple(Tuple input) {
      return getMessageFromTuple(input);
    }

    @Override
    public String getMessageFromTuple(Tuple input) {
      return input.getInteger(1).toString();
    }
  }
}
