package dev.gale.runtime.executor;

import dev.gale.runtime.sync.Scheduler;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.apache.storm.utils.Time;

/** Fires at each interval of Storm's simulated time, which a test advances by hand. */
final class SimulatedInterval implements Runnable {
  /** Storm's clock tells no one when it moves. */
  private static final Duration POLL = Duration.ofMillis(2);

  private final long periodNanos;
  private final Runnable alarm;
  private long dueAt;

  private SimulatedInterval(long periodNanos, Runnable alarm) {
    this.periodNanos = periodNanos;
    this.alarm = alarm;
    dueAt = Time.nanoTime() + periodNanos;
  }

  static Scheduler.Periodic start(Scheduler scheduler, int seconds, Runnable alarm) {
    var interval = new SimulatedInterval(TimeUnit.SECONDS.toNanos(seconds), alarm);
    return scheduler.withFixedDelay(POLL, interval);
  }

  @Override
  public void run() {
    for (; Time.nanoTime() >= dueAt && Time.isSimulating(); dueAt += periodNanos) {
      alarm.run();
    }
  }
}
