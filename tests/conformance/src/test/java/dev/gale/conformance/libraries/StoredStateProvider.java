package dev.gale.conformance.libraries;

import dev.gale.conformance.kit.Probe;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.state.DefaultStateSerializer;
import org.apache.storm.state.InMemoryKeyValueState;
import org.apache.storm.state.Serializer;
import org.apache.storm.state.State;
import org.apache.storm.state.StateProvider;
import org.apache.storm.task.TopologyContext;

/** A user's state provider. It keeps each commit in a probe, through Storm's state serializer. */
public final class StoredStateProvider implements StateProvider {
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Commit(String namespace, byte[] entries) implements Serializable {}

  static void useIn(Config conf, Probe<Commit> commits) {
    conf.put(Config.TOPOLOGY_STATE_PROVIDER, StoredStateProvider.class.getName());
    conf.put(Config.TOPOLOGY_STATE_PROVIDER_CONFIG, commits.id());
    conf.put(Config.TOPOLOGY_STATE_CHECKPOINT_INTERVAL, 200);
    // Storm's checkpoint tuples hold an enum that it does not register.
    conf.setFallBackOnJavaSerialization(true);
  }

  @Override
  public State newState(String namespace, Map<String, Object> conf, TopologyContext context) {
    Probe<Commit> commits = new Probe<>((String) conf.get(Config.TOPOLOGY_STATE_PROVIDER_CONFIG));
    Stored state = new Stored(namespace, commits, new DefaultStateSerializer<>(conf, context));
    commits.values().stream()
        .filter(commit -> commit.namespace().equals(namespace))
        .reduce((earlier, later) -> later)
        .ifPresent(state::restore);
    return state;
  }

  private static final class Stored extends InMemoryKeyValueState<Object, Object> {
    private final String namespace;
    private final Probe<Commit> commits;
    private final Serializer<Map<Object, Object>> serializer;
    private byte[] prepared;

    Stored(String namespace, Probe<Commit> commits, Serializer<Map<Object, Object>> serializer) {
      this.namespace = namespace;
      this.commits = commits;
      this.serializer = serializer;
    }

    void restore(Commit commit) {
      serializer.deserialize(commit.entries()).forEach(this::put);
      super.commit();
    }

    @Override
    public void prepareCommit(long transaction) {
      Map<Object, Object> entries = new HashMap<>();
      forEach(entry -> entries.put(entry.getKey(), entry.getValue()));
      prepared = serializer.serialize(entries);
    }

    /** After a restart there is nothing prepared, and tests kill only idle topologies. */
    @Override
    public void commit(long transaction) {
      if (prepared != null) {
        commits.add(new Commit(namespace, prepared));
      }
    }

    @Override
    public void commit() {
      prepareCommit(0);
      commit(0);
    }
  }
}
