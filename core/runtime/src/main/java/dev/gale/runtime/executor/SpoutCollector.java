package dev.gale.runtime.executor;

import java.util.ArrayList;
import java.util.List;
import org.apache.storm.daemon.Acker;
import org.apache.storm.spout.ISpoutOutputCollector;
import org.jspecify.annotations.Nullable;

/** A spout task's collector, for any thread. */
final class SpoutCollector implements ISpoutOutputCollector {
  private final SpoutInstance instance;
  private final Emitter emitter;
  private final PendingTrees trees;
  private final boolean isAcking;

  SpoutCollector(SpoutInstance instance, Emitter emitter, PendingTrees trees, boolean isAcking) {
    this.instance = instance;
    this.emitter = emitter;
    this.trees = trees;
    this.isAcking = isAcking;
  }

  @Override
  public List<Integer> emit(String stream, List<Object> values, @Nullable Object messageId) {
    return emitTo(Emitter.BY_GROUPING, stream, values, messageId);
  }

  @Override
  public void emitDirect(int task, String stream, List<Object> values, @Nullable Object messageId) {
    emitTo(task, stream, values, messageId);
  }

  private List<Integer> emitTo(
      long directTask, String stream, List<Object> values, @Nullable Object messageId) {
    instance.hasEmitted = true;
    if (messageId != null && trees.skips(emitter.task, messageId)) {
      return new ArrayList<>();
    }
    emitter.sampleEvent(values, messageId);
    if (messageId != null && isAcking) {
      List<Integer> targets = emitter.emit(stream, directTask, values, trees, messageId);
      List<Object> start = trees.unshownStart;
      if (start != null) {
        trees.unshownStart = null;
        emitter.showToHooks(Acker.ACKER_INIT_STREAM_ID, start);
      }
      return targets;
    }
    List<Integer> targets = emitter.emitUntracked(stream, directTask, values);
    if (messageId != null && instance.isLive()) {
      trees.tell(emitter.task.offset(), messageId, true, 0);
    }
    return targets;
  }

  @Override
  public long getPendingCount() {
    return trees.count();
  }

  @Override
  public void flush() {
    instance.outbox.flush();
  }

  @Override
  public void reportError(Throwable error) {
    instance.shells.interceptDeath(error);
    instance.executor.reportError(error);
  }
}
