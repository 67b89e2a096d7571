package org.apache.storm.spout;

import java.util.Map;
import org.apache.storm.policy.IWaitStrategy;

/** The wait strategy of Storm 0.x and 1.x, as one of today's. */
public interface ISpoutWaitStrategy extends IWaitStrategy {
  void prepare(Map<String, Object> conf);

  /** {@code streak} counts the calls of {@code nextTuple} in a row that emitted nothing. */
  void emptyEmit(long streak);

  @Override
  default void prepare(Map<String, Object> conf, WaitSituation situation) {
    prepare(conf);
  }

  @Override
  default int idle(int idleCount) {
    emptyEmit(idleCount + 1L);
    return Math.max(idleCount, idleCount + 1);
  }
}
