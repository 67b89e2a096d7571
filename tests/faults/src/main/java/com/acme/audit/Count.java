package com.acme.audit;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.base.BaseStatefulBolt;
import org.apache.storm.tuple.Tuple;

/** Counts each message in its state, and shows what it was restored with and what it commits. */
final class Count extends BaseStatefulBolt<KeyValueState<Integer, byte[]>> {
  private final Audited topology;
  private final Set<Integer> changedBlocks = new HashSet<>();
  private transient KeyValueState<Integer, byte[]> countsByBlock;
  private transient Journal journal;
  private transient OutputCollector out;
  private transient String step;

  Count(Audited topology) {
    this.topology = topology;
  }

  @Override
  public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
    this.out = out;
    step = "count-" + context.getThisTaskIndex();
    journal = new Journal(topology.journal());
  }

  @Override
  public void initState(KeyValueState<Integer, byte[]> state) {
    countsByBlock = state;
    state.forEach(block -> show(block.getKey(), block.getValue()));
    journal.write("restored", step);
  }

  @Override
  public void execute(Tuple input) {
    int message = input.getInteger(1);
    int block = message / Audited.BLOCK;
    byte[] counts = countsByBlock.get(block, new byte[Audited.BLOCK]);
    counts[message % Audited.BLOCK]++;
    countsByBlock.put(block, counts);
    changedBlocks.add(block);
    topology.crashIfAsked();
    journal.write("step", input.getString(0), message, step);
    out.ack(input);
  }

  @Override
  public void preCommit(long txid) {
    changedBlocks.forEach(block -> show(block, countsByBlock.get(block)));
    changedBlocks.clear();
  }

  /** As runs of equal counts: {@code 1*498,0*2} lacks the last two messages. */
  private void show(int block, byte[] counts) {
    StringJoiner runs = new StringJoiner(",");
    int start = 0;
    for (int end = 1; end <= counts.length; end++) {
      if (end == counts.length || counts[end] != counts[start]) {
        runs.add(counts[start] + "*" + (end - start));
        start = end;
      }
    }
    journal.write("holds", block, runs);
  }

  @Override
  public void cleanup() {
    journal.close();
  }
}
