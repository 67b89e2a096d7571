package dev.gale.simulator;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;

/**
 * The simulated clock, and the choice of what happens next: a step of a thread that is awake, or an
 * event that is due. When there is neither, the clock jumps.
 */
final class EventLoop {
  static final long QUICKEST_PACE = 16_000;

  private record Event(long dueAt, long order, Runnable action) {}

  /** Delivers in the order of sending, each time after a random delay. */
  final class Line {
    private long lastDueAt;

    void send(Runnable delivery) {
      lastDueAt = Math.max(lastDueAt, now + delay());
      after(lastDueAt - now, delivery);
    }
  }

  final Random random;
  final List<SimulatedThread> threads = new ArrayList<>();

  /** The longest time that a step takes, and the unit of all delays. */
  long pace;

  /** If not, a thread that stands still runs the others on top of itself, which is far quicker. */
  final boolean hasOwnStacks;

  final List<OwnStack> stacks = new ArrayList<>();

  /** Whether the shared stack may be what keeps a thread waiting. */
  boolean needsOwnStacks;

  /** Null between steps. */
  SimulatedThread running;

  private final Queue<Event> events =
      new PriorityQueue<>(Comparator.comparingLong(Event::dueAt).thenComparingLong(Event::order));
  private final List<SimulatedThread> awake = new ArrayList<>();
  private final Runnable beforeEachTurn;
  private long now;
  private long scheduled;
  private long turns;

  EventLoop(Random random, boolean hasOwnStacks, Runnable beforeEachTurn) {
    this.hasOwnStacks = hasOwnStacks;
    this.random = random;
    this.beforeEachTurn = beforeEachTurn;
    pace = QUICKEST_PACE << random.nextInt(7);
  }

  long now() {
    return now;
  }

  long turns() {
    return turns;
  }

  boolean oneIn(int times) {
    return random.nextInt(times) == 0;
  }

  <T> T anyOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Mostly a few steps long, and now and then hundreds. */
  long delay() {
    return random.nextLong(pace << (oneIn(24) ? 9 : random.nextInt(5)));
  }

  void after(long nanos, Runnable action) {
    events.add(new Event(now + Math.max(0, nanos), scheduled++, action));
  }

  void soon(Runnable action) {
    after(delay(), action);
  }

  /** As if every process had been frozen. */
  void skip(long nanos) {
    now += nanos;
  }

  /** Lets the others run while the calling thread stands still in the middle of its step. */
  void runFor(long nanos) {
    if (hasOwnStacks && running != null) {
      running.standStill(nanos);
      return;
    }
    long end = now + nanos;
    after(nanos, () -> {}); // The clock must not jump further.
    while (now < end) {
      takeTurn();
    }
  }

  void closeStacks() {
    // A step that unwinds may start another thread.
    while (!stacks.isEmpty()) {
      stacks.remove(0).close();
    }
  }

  void takeTurn() {
    turns++;
    beforeEachTurn.run();
    awake.clear();
    Event first = events.peek();
    long nextAt = first == null ? Long.MAX_VALUE : first.dueAt();
    // Events stand for many threads, and must not fall behind.
    int shares = nextAt <= now ? 2 : 0;
    for (SimulatedThread thread : threads) {
      long dueAt = thread.dueAt();
      nextAt = Math.min(nextAt, dueAt);
      if (dueAt <= now) {
        awake.add(thread);
      }
    }
    if (nextAt > now) {
      now = nextAt;
      return;
    }
    int choice = random.nextInt(awake.size() + shares);
    now += random.nextLong(pace);
    if (choice < awake.size()) {
      awake.get(choice).step();
    } else {
      events.remove().action().run();
    }
  }
}
