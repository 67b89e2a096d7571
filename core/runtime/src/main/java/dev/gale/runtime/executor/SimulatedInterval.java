package dev.gale.runtime.executor;

import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.storm.utils.Time;

/** Fires at each interval of Storm's simulated time, which a test advances by hand. */
final class SimulatedInterval implements Runnable {
  /** Storm's clock tells no one when it moves. */
  private static final long POLL_MILLIS = 2;

  private final long periodNanos;
  private final Runnable alarm;
  private long dueAt;

  private SimulatedInterval(long periodNanos, Runnable alarm) {
    this.periodNanos = periodNanos;
    this.alarm = alarm;
    dueAt = Time.nanoTime() + periodNanos;
  }

  static Future<?> start(ScheduledExecutorService timer, int seconds, Runnable alarm) {
    var interval = new SimulatedInterval(TimeUnit.SECONDS.toNanos(seconds), alarm);
    return timer.scheduleWithFixedDelay(interval, 0, POLL_MILLIS, TimeUnit.MILLISECONDS);
  }

  @Override
  public void run() {
    for (; Time.nanoTime() >= dueAt && Time.isSimulating(); dueAt += periodNanos) {
      alarm.run();
    }
  }
}
