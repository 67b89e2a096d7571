package com.acme.audit;

import java.util.Map;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.base.BaseRichBolt;

/** What the stateless bolts share. */
abstract class JournalingBolt extends BaseRichBolt {
  private static final int REFUSES_ONE_IN = 499;

  final Audited topology;
  transient Journal journal;
  transient OutputCollector out;
  int taskIndex;

  JournalingBolt(Audited topology) {
    this.topology = topology;
  }

  @Override
  public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
    this.out = out;
    taskIndex = context.getThisTaskIndex();
    journal = new Journal(topology.journal());
    journal.write("prepare");
  }

  /** Never with state, where a message that is failed and replayed rightly counts twice. */
  boolean refuses(String emit, String step) {
    return !topology.hasState() && (emit + step).hashCode() % REFUSES_ONE_IN == 0;
  }

  @Override
  public void cleanup() {
    journal.write("cleanup");
    journal.close();
  }
}
