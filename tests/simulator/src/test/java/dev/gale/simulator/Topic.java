package dev.gale.simulator;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.storm.kafka.spout.internal.ClientFactory;

/** Stands in for a Kafka topic, with the commits of one group. */
final class Topic implements ClientFactory<String, Journal.Message> {
  static final String NAME = "topic";

  final transient List<List<Journal.Message>> partitions = new ArrayList<>();

  private final transient Simulation simulation;
  private final Map<TopicPartition, OffsetAndMetadata> commits = new HashMap<>();

  /** A spout that was stuck through a failover may still commit an older offset. */
  private final Map<TopicPartition, Integer> highestCommits = new HashMap<>();

  Topic(Simulation simulation, int partitionCount) {
    this.simulation = simulation;
    for (int i = 0; i < partitionCount; i++) {
      partitions.add(new ArrayList<>());
    }
  }

  List<Journal.Message> uncommitted() {
    List<Journal.Message> left = new ArrayList<>();
    for (int i = 0; i < partitions.size(); i++) {
      List<Journal.Message> log = partitions.get(i);
      left.addAll(
          log.subList(highestCommits.getOrDefault(new TopicPartition(NAME, i), 0), log.size()));
    }
    return left;
  }

  private int committedIn(TopicPartition partition) {
    return commits.containsKey(partition) ? (int) commits.get(partition).offset() : 0;
  }

  private void commit(TopicPartition partition, OffsetAndMetadata commit) {
    simulation.trace.note("Kafka commit", partition, commit.offset());
    for (int offset = committedIn(partition); offset < commit.offset(); offset++) {
      simulation.journal.requireDone(
          partitions.get(partition.partition()).get(offset), "was committed to Kafka");
    }
    commits.put(partition, commit);
    highestCommits.merge(partition, (int) commit.offset(), Math::max);
  }

  @Override
  @SuppressWarnings("unchecked") // A proxy knows no type arguments.
  public Consumer<String, Journal.Message> createConsumer(Map<String, Object> settings) {
    return (Consumer<String, Journal.Message>) proxy(Consumer.class, new Reader());
  }

  /** The spout only closes it, unless its metrics are read. */
  @Override
  public Admin createAdmin(Map<String, Object> settings) {
    return (Admin) proxy(Admin.class, (proxy, method, arguments) -> null);
  }

  private static Object proxy(Class<?> type, InvocationHandler handler) {
    return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler);
  }

  /** The calls that the spout and Gale make on a consumer. */
  private final class Reader implements InvocationHandler {
    private final Map<TopicPartition, Long> positions = new HashMap<>();
    private Set<TopicPartition> assigned = Set.of();
    private boolean isClosed;

    @Override
    @SuppressWarnings("unchecked") // As the methods declare them.
    public Object invoke(Object proxy, Method method, Object[] arguments) {
      if (isClosed) {
        throw new PlannedFailure(); // Its spout was stuck while it was closed.
      }
      Object first = arguments == null ? null : arguments[0];
      switch (method.getName()) {
        case "assignment" -> {
          return assigned;
        }
        case "partitionsFor" -> {
          return describe();
        }
        case "committed" -> {
          return new HashMap<>(commits);
        }
        case "position" -> {
          return positions.get((TopicPartition) first);
        }
        case "beginningOffsets" -> {
          return ((Collection<TopicPartition>) first)
              .stream().collect(Collectors.toMap(partition -> partition, partition -> 0L));
        }
        case "poll" -> {
          return poll();
        }
        case "assign" -> assigned = new HashSet<>((Collection<TopicPartition>) first);
        case "seek" -> positions.put((TopicPartition) first, (Long) arguments[1]);
        case "seekToBeginning" ->
            ((Collection<TopicPartition>) first).forEach(partition -> positions.put(partition, 0L));
        case "commitSync" ->
            ((Map<TopicPartition, OffsetAndMetadata>) first).forEach(Topic.this::commit);
        case "close" -> isClosed = true;
        case "pause", "resume" -> {} // The spout's limit on uncommitted offsets is never reached.
        default -> throw new UnsupportedOperationException(method.toString());
      }
      return null;
    }

    private List<PartitionInfo> describe() {
      List<PartitionInfo> all = new ArrayList<>();
      for (int i = 0; i < partitions.size(); i++) {
        all.add(new PartitionInfo(NAME, i, null, null, null));
      }
      return all;
    }

    private ConsumerRecords<String, Journal.Message> poll() {
      Map<TopicPartition, List<ConsumerRecord<String, Journal.Message>>> polled = new HashMap<>();
      for (TopicPartition partition : assigned) {
        List<Journal.Message> log = partitions.get(partition.partition());
        for (long at = positions.get(partition); at < log.size(); at++) {
          polled
              .computeIfAbsent(partition, unused -> new ArrayList<>())
              .add(new ConsumerRecord<>(NAME, partition.partition(), at, "", log.get((int) at)));
        }
        positions.put(partition, (long) log.size());
      }
      return new ConsumerRecords<>(polled, Map.of());
    }
  }
}
