package dev.gale.conformance.profile;

import dev.gale.conformance.kit.ScriptedBolt;
import dev.gale.conformance.kit.ScriptedSpout;
import java.io.Serializable;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.storm.tuple.Values;

/** Spouts and bolts with a fault each, and a sound spout. */
final class Planted {
  /** Not registered with Kryo. */
  record Order(List<Line> lines) implements Serializable {}

  record Line(int number) implements Serializable {}

  private Planted() {}

  /** Has a tuple ready every 20 ms, and returns at once in between. */
  static ScriptedSpout paced() {
    AtomicLong due = new AtomicLong(Long.MIN_VALUE);
    return new ScriptedSpout()
        .forever(
            (task, n) -> {
              if (System.nanoTime() > due.get()) {
                due.set(System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(20));
                task.out().emit(new Values(n), n);
              }
            });
  }

  static ScriptedSpout endless() {
    return new ScriptedSpout().forever((task, n) -> task.out().emit(new Values(n), n));
  }

  /** Nine in ten tuples have the key 0, which Storm gives to the last of four tasks. */
  static ScriptedSpout lopsided() {
    return new ScriptedSpout()
        .forever((task, n) -> task.out().emit(new Values(n % 10 == 0 ? n / 10 : 0), n));
  }

  static ScriptedSpout slowToFetch() {
    return new ScriptedSpout()
        .forever(
            (task, n) -> {
              Thread.sleep(20);
              task.out().emit(new Values(n), n);
            });
  }

  static ScriptedSpout ofOrders() {
    Order order = new Order(IntStream.range(0, 2000).mapToObj(Line::new).toList());
    return new ScriptedSpout().forever((task, n) -> task.out().emit(new Values(order), n));
  }

  /** Waits on a socket, where Java calls a thread runnable. */
  static ScriptedBolt blocking(int millis) {
    return new ScriptedBolt(
        (task, input) -> {
          try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            silent.setSoTimeout(millis);
            silent.accept().close();
          } catch (SocketTimeoutException waited) {
            task.out().ack(input);
          }
        });
  }

  static ScriptedBolt computing() {
    return new ScriptedBolt(
        (task, input) -> {
          if (nextPrime(input.getInteger(0)).signum() > 0) {
            task.out().ack(input);
          }
        });
  }

  private static BigInteger nextPrime(int n) {
    return BigInteger.valueOf(n + 1).shiftLeft(256).nextProbablePrime();
  }

  /** Acks from another thread: every other tuple after the one delay, the rest after the other. */
  static ScriptedBolt ackingLater(int millis, int otherMillis) {
    AtomicLong seen = new AtomicLong();
    return new ScriptedBolt(
        (task, input) -> {
          int delay = seen.getAndIncrement() % 2 == 0 ? millis : otherMillis;
          CompletableFuture.delayedExecutor(delay, TimeUnit.MILLISECONDS, Runnable::run)
              .execute(() -> task.out().ack(input));
        });
  }

  /** Collects for two thirds of the time, which leaves the rest of the JVM room to answer. */
  static ScriptedBolt collecting() {
    AtomicLong due = new AtomicLong(Long.MIN_VALUE);
    return new ScriptedBolt(
        (task, input) -> {
          long start = System.nanoTime();
          if (start > due.get()) {
            System.gc();
            due.set(start + (System.nanoTime() - start) * 3 / 2);
          }
          task.out().ack(input);
        });
  }
}
