package dev.gale.simulator;

import java.util.Map;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseStatefulBolt;
import org.apache.storm.tuple.Tuple;

/** A relay that also counts each tree in managed state, and keeps its txid there. */
final class CountingBolt extends BaseStatefulBolt<KeyValueState<Long, Long>> {
  private final RelayBolt relay;
  private transient KeyValueState<Long, Long> state;

  CountingBolt(RelayBolt.Habits habits) {
    relay =
        new RelayBolt(habits) {
          @Override
          void process(Journal.Sent tuple) {
            tuple.trees().forEach(CountingBolt.this::count);
          }
        };
  }

  @Override
  public void prepare(Map<String, Object> conf, TopologyContext context, OutputCollector out) {
    relay.prepare(conf, context, out);
  }

  @Override
  public void initState(KeyValueState<Long, Long> restored) {
    state = restored;
  }

  @Override
  public void execute(Tuple input) {
    relay.execute(input);
    mostlySkipTheWaitForASnapshot();
  }

  /** An interrupted thread does not wait. */
  private void mostlySkipTheWaitForASnapshot() {
    if (!relay.simulation.faults.waitsForSnapshots()) {
      Thread.currentThread().interrupt();
    }
  }

  private void count(Journal.Emit emit) {
    mostlySkipTheWaitForASnapshot();
    long prepared = state.get(Journal.txidKeyOf(relay.task), -1L);
    relay.simulation.journal.counted(emit, relay.task, prepared + 1);
    state.put(emit.id, state.get(emit.id, 0L) + 1);
  }

  @Override
  public void prePrepare(long txid) {
    relay.simulation.faults.inUserCode();
    mostlySkipTheWaitForASnapshot();
    state.put(Journal.txidKeyOf(relay.task), txid);
  }

  @Override
  public void preCommit(long txid) {
    relay.simulation.faults.inUserCode();
    relay.simulation.journal.committed(relay.task, txid);
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    relay.declareOutputFields(declarer);
  }

  @Override
  public Map<String, Object> getComponentConfiguration() {
    return relay.getComponentConfiguration();
  }
}
