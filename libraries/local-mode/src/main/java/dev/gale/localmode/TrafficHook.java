package dev.gale.localmode;

import dev.gale.localmode.Traffic.ScopedId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.storm.Config;
import org.apache.storm.hooks.BaseTaskHook;
import org.apache.storm.hooks.info.BoltAckInfo;
import org.apache.storm.hooks.info.BoltExecuteInfo;
import org.apache.storm.hooks.info.BoltFailInfo;
import org.apache.storm.hooks.info.EmitInfo;
import org.apache.storm.hooks.info.SpoutAckInfo;
import org.apache.storm.hooks.info.SpoutFailInfo;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.RegisteredGlobalState;
import org.apache.storm.utils.Utils;

/** Tells {@link Traffic} what one task does. Ticks and metrics do not count. */
public final class TrafficHook extends BaseTaskHook {
  private List<String> watcherIds = List.of();
  private String topology = "";
  private boolean isSpout;

  /** Adds this hook to a topology's config, if anyone watches that topology. */
  public static void install(Map<String, Object> conf, Map<String, Object> clusterConf) {
    if (conf.containsKey(Traffic.WATCHERS)) {
      String key = Config.TOPOLOGY_AUTO_TASK_HOOKS;
      List<String> hooks =
          new ArrayList<>(ObjectReader.getStrings(conf.getOrDefault(key, clusterConf.get(key))));
      hooks.add(TrafficHook.class.getName());
      conf.put(key, hooks);
    }
  }

  @Override
  public void prepare(Map<String, Object> conf, TopologyContext context) {
    watcherIds = ObjectReader.getStrings(conf.get(Traffic.WATCHERS));
    topology = context.getStormId();
    isSpout = context.getRawTopology().get_spouts().containsKey(context.getThisComponentId());
  }

  @Override
  public void emit(EmitInfo emit) {
    if (!Utils.isSystemId(emit.stream)) {
      tell(traffic -> traffic.emitted(isSpout, keys(emit.outTasks)));
    }
  }

  @Override
  public void boltExecute(BoltExecuteInfo call) {
    if (!Utils.isSystemId(call.tuple.getSourceStreamId())) {
      ScopedId task = new ScopedId(topology, call.executingTaskId);
      tell(traffic -> traffic.executed(task, treesOf(call.tuple)));
    }
  }

  @Override
  public void boltAck(BoltAckInfo ack) {
    tell(traffic -> traffic.acked(treesOf(ack.tuple)));
  }

  @Override
  public void boltFail(BoltFailInfo fail) {
    tell(traffic -> traffic.failed(treesOf(fail.tuple)));
  }

  @Override
  public void spoutAck(SpoutAckInfo ack) {
    tell(Traffic::spoutWasTold);
  }

  @Override
  public void spoutFail(SpoutFailInfo fail) {
    tell(Traffic::spoutWasTold);
  }

  private List<ScopedId> treesOf(Tuple tuple) {
    return keys(tuple.getMessageId().getAnchors());
  }

  private List<ScopedId> keys(Collection<? extends Number> numbers) {
    return numbers.stream().map(number -> new ScopedId(topology, number.longValue())).toList();
  }

  private void tell(Consumer<Traffic> news) {
    for (String id : watcherIds) {
      if (RegisteredGlobalState.getState(id) instanceof Traffic watcher) { // Unless it has closed.
        news.accept(watcher);
      }
    }
  }
}
