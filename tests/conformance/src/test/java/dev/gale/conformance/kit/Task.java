package dev.gale.conformance.kit;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.utils.Utils;

/**
 * What Storm handed to a task, for its scripts.
 *
 * @param <C> the kind of collector
 */
public final class Task<C> {
  private final Map<String, Object> conf;
  private final TopologyContext context;
  private final C out;
  private final List<Thread> threads = new CopyOnWriteArrayList<>();

  Task(Map<String, Object> conf, TopologyContext context, C out) {
    this.conf = conf;
    this.context = context;
    this.out = out;
  }

  public Map<String, Object> conf() {
    return conf;
  }

  public TopologyContext context() {
    return context;
  }

  public C out() {
    return out;
  }

  public int id() {
    return context.getThisTaskId();
  }

  public int index() {
    return context.getThisTaskIndex();
  }

  /** Runs a script on a new thread, which is interrupted when the task closes. */
  public Thread inBackground(Script<Task<C>> script) {
    Thread thread =
        new Thread(
            () -> {
              try {
                run(script);
              } catch (RuntimeException e) {
                if (!Utils.exceptionCauseIsInstanceOf(InterruptedException.class, e)) {
                  throw e;
                }
              }
            });
    thread.setDaemon(true);
    threads.removeIf(earlier -> earlier.getState() == Thread.State.TERMINATED);
    threads.add(thread);
    thread.start();
    return thread;
  }

  void run(Script<Task<C>> script) {
    try {
      script.run(this);
    } catch (Exception e) {
      throw Utils.wrapInRuntime(e);
    }
  }

  void stopThreads() {
    threads.forEach(Thread::interrupt);
  }
}
