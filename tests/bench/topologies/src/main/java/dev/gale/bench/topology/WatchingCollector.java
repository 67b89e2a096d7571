package dev.gale.bench.topology;

import java.util.List;
import java.util.function.Consumer;
import org.apache.storm.spout.SpoutOutputCollector;

/** Tells of each message id that a stock spout emits. */
final class WatchingCollector extends SpoutOutputCollector {
  private final Consumer<Object> watcher;

  /** Storm's shorter emits go straight to the delegate, so this must be the delegate. */
  static SpoutOutputCollector around(SpoutOutputCollector collector, Consumer<Object> watcher) {
    return new SpoutOutputCollector(new WatchingCollector(collector, watcher));
  }

  private WatchingCollector(SpoutOutputCollector collector, Consumer<Object> watcher) {
    super(collector);
    this.watcher = watcher;
  }

  @Override
  public List<Integer> emit(String stream, List<Object> values, Object messageId) {
    watcher.accept(messageId);
    return super.emit(stream, values, messageId);
  }
}
