package dev.gale.runtime.executor;

import java.util.Map;
import org.apache.storm.policy.IWaitStrategy;
import org.apache.storm.policy.IWaitStrategy.WaitSituation;
import org.apache.storm.utils.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/**
 * A wait strategy that the user wrote. Storm's own only poll, so in their place an executor waits
 * to be woken.
 */
final class OwnWaitStrategy {
  private final @Nullable IWaitStrategy strategy;
  private int idleCount;

  private OwnWaitStrategy(@Nullable IWaitStrategy strategy) {
    this.strategy = strategy;
  }

  static OwnWaitStrategy none() {
    return new OwnWaitStrategy(null);
  }

  /** Runs user code. */
  static OwnWaitStrategy of(Map<String, Object> conf, String key, WaitSituation situation) {
    return isStorms(conf, key) ? none() : evenIfStorms(conf, key, situation);
  }

  static boolean isStorms(Map<String, Object> conf, String key) {
    return String.valueOf(conf.get(key)).startsWith(IWaitStrategy.class.getPackageName() + ".");
  }

  /** Runs user code. */
  static OwnWaitStrategy evenIfStorms(
      Map<String, Object> conf, String key, WaitSituation situation) {
    IWaitStrategy strategy = ReflectionUtils.newInstance(String.valueOf(conf.get(key)));
    strategy.prepare(conf, situation);
    return new OwnWaitStrategy(strategy);
  }

  /** Returns false, and has not waited, if the user has no strategy. */
  boolean idle() throws InterruptedException {
    if (strategy != null) {
      idleCount = strategy.idle(idleCount);
    }
    return strategy != null;
  }

  void reset() {
    idleCount = 0;
  }
}
