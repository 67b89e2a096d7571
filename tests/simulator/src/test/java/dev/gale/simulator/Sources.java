package dev.gale.simulator;

import java.util.ArrayList;
import java.util.List;

/** Fills the topic and the queues that the spouts read, in bursts. */
final class Sources {
  private static final int MAX_BURST = 12;

  final Topic topic;

  /** One for each task of the {@link MemorySpout}. */
  final List<MemorySpout.Source> queues = new ArrayList<>();

  private final Simulation simulation;
  private final EventLoop loop;

  Sources(Simulation simulation) {
    this.simulation = simulation;
    loop = simulation.loop;
    topic = new Topic(simulation, 1 + loop.random.nextInt(3));
    simulation.scenario.plan.executorsOf(Scenario.MEMORY).stream()
        .flatMap(executor -> executor.tasks().stream())
        .forEach(task -> queues.add(new MemorySpout.Source()));
  }

  void addBurst() {
    for (int left = 1 + loop.random.nextInt(MAX_BURST); left > 0; left--) {
      String spout = loop.anyOf(simulation.scenario.spouts);
      Journal.Message message = simulation.journal.newMessage(spout);
      if (spout.equals(Scenario.KAFKA)) {
        loop.anyOf(topic.partitions).add(message);
      } else {
        loop.anyOf(queues).add(message);
      }
    }
  }

  /** Those that are neither committed nor acked. */
  List<Journal.Message> unfinished() {
    List<Journal.Message> left = topic.uncommitted();
    queues.forEach(queue -> left.addAll(queue.unacked()));
    return left;
  }
}
