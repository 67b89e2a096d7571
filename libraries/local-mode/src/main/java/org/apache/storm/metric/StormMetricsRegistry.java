package org.apache.storm.metric;

import com.codahale.metrics.Gauge;
import com.codahale.metrics.Histogram;
import com.codahale.metrics.Meter;
import com.codahale.metrics.MetricRegistry;
import com.codahale.metrics.Timer;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for storm-server's class of this name. It holds only what its user registers, as Gale
 * runs none of the daemons whose metrics Storm keeps here.
 */
public class StormMetricsRegistry {
  private final MetricRegistry metrics = new MetricRegistry();

  public Meter registerMeter(String name) {
    return metrics.meter(name);
  }

  public Timer registerTimer(String name) {
    return metrics.timer(name);
  }

  public Histogram registerHistogram(String name) {
    return metrics.histogram(name);
  }

  public <V> Gauge<V> registerGauge(String name, Gauge<V> gauge) {
    return metrics.gauge(name, () -> gauge);
  }

  public @Nullable Meter getMeter(String name) {
    return metrics.getMeters().get(name);
  }
}
