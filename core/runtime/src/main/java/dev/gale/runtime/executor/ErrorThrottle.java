package dev.gale.runtime.executor;

import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.storm.Config;
import org.apache.storm.utils.ObjectReader;

/** Storm's limit on how many reported errors of one executor are kept. Thread-safe. */
final class ErrorThrottle {
  private final long intervalNanos;
  private final int maxPerInterval;
  private long intervalStart;
  private int count;

  ErrorThrottle(Map<String, Object> conf) {
    intervalNanos =
        TimeUnit.SECONDS.toNanos(
            ObjectReader.getInt(conf.get(Config.TOPOLOGY_ERROR_THROTTLE_INTERVAL_SECS)));
    maxPerInterval = ObjectReader.getInt(conf.get(Config.TOPOLOGY_MAX_ERROR_REPORT_PER_INTERVAL));
  }

  synchronized boolean admits(long nanoTime) {
    if (count == 0 || nanoTime - intervalStart > intervalNanos) {
      intervalStart = nanoTime;
      count = 0;
    }
    if (count == maxPerInterval) {
      return false;
    }
    count++;
    return true;
  }
}
