package dev.gale.bench.probe;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.lang.management.MemoryType;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.apache.storm.task.TopologyContext;

/**
 * The harness's contact in a worker process. It answers requests on its own thread, so that tasks
 * need neither a clock nor a file.
 */
public final class Probe {
  private static final int DEFAULT_POLL_MILLIS = 25;
  private static final Map<Path, Probe> BY_DIRECTORY = new ConcurrentHashMap<>();

  private final long pid = ProcessHandle.current().pid();
  private final List<Supplier<TaskReport>> tasks = new CopyOnWriteArrayList<>();
  private final AtomicBoolean stopRequested = new AtomicBoolean();
  private final ProbeFiles files;
  private volatile long nudges;

  private Probe(ProbeFiles files) {
    this.files = files;
  }

  /** Adds a task to this process's snapshots. The probe's thread calls {@code report}. */
  public static Probe attach(TopologyContext context, Supplier<TaskReport> report) {
    return attach(context.getConf(), Integer.toString(context.getThisTaskId()), report);
  }

  /** For Trident's operations, which are not told their task's id and must make up a name. */
  public static Probe attach(Map<String, Object> conf, String task, Supplier<TaskReport> report) {
    Object directory = conf.get(ProbeFiles.DIRECTORY_SETTING);
    Objects.requireNonNull(directory, ProbeFiles.DIRECTORY_SETTING);
    Number pollMillis = (Number) conf.getOrDefault(ProbeFiles.POLL_SETTING, DEFAULT_POLL_MILLIS);
    Probe probe =
        BY_DIRECTORY.computeIfAbsent(
            Path.of(directory.toString()),
            path -> start(path, Duration.ofMillis(pollMillis.longValue())));
    probe.tasks.add(report);
    probe.announce(task);
    return probe;
  }

  /** Cheap enough to ask before every emit. */
  public boolean stopRequested() {
    return stopRequested.getOpaque();
  }

  public long nudges() {
    return nudges;
  }

  private static Probe start(Path directory, Duration pollInterval) {
    Probe probe = new Probe(new ProbeFiles(directory));
    Thread thread = new Thread(() -> probe.answerRequests(pollInterval), "benchmark-probe");
    thread.setDaemon(true);
    thread.start();
    return probe;
  }

  private void announce(String task) {
    try {
      files.write(files.startedTasks().resolve(task), pid);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot announce task " + task + " in " + files, e);
    }
  }

  private void answerRequests(Duration pollInterval) {
    int next = 0;
    while (!Thread.currentThread().isInterrupted()) {
      if (files.stop().toFile().exists()) {
        stopRequested.set(true);
        nudges = files.nudge().toFile().length();
      }
      if (files.request(next).toFile().exists()) {
        reply(next++);
      } else {
        LockSupport.parkNanos(pollInterval.toNanos());
      }
    }
  }

  private static long liveBytes() {
    MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
    memory.gc();
    // Read as the collection left it, since the tasks allocate on.
    return memory.getNonHeapMemoryUsage().getUsed()
        + ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
            .mapToLong(BufferPoolMXBean::getMemoryUsed)
            .sum()
        + ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP)
            .mapToLong(pool -> pool.getCollectionUsage().getUsed())
            .sum();
  }

  private void reply(int request) {
    Duration cpu = ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    long now = System.nanoTime();
    List<TaskReport> reports = tasks.stream().map(Supplier::get).toList();
    try {
      files.write(
          files.reply(request, pid),
          new Snapshot(
              pid, now, cpu.toNanos(), files.weigh().toFile().exists() ? liveBytes() : 0, reports));
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot answer request " + request + " in " + files, e);
    }
  }
}
