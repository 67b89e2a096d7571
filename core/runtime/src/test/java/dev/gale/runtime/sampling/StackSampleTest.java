package dev.gale.runtime.sampling;

import static java.lang.Thread.State.RUNNABLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.control.Activity;
import dev.gale.runtime.sync.WakeUpSignal;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Stacks of libraries that the tests with real topologies do not run. A star marks C code. */
class StackSampleTest {
  private static StackSample of(Thread.State state, String... methods) {
    StackTraceElement[] stack =
        Stream.concat(
                Stream.of(methods),
                Stream.of("dev.gale.runtime.executor.BoltInstance.work", "java.lang.Thread.run"))
            .map(
                method ->
                    new StackTraceElement(
                        method.substring(0, method.lastIndexOf('.')),
                        method.substring(method.lastIndexOf('.') + 1).replace("*", ""),
                        "File.java",
                        method.endsWith("*") ? -2 : 7))
            .toArray(StackTraceElement[]::new);
    return StackSample.of(stack, state, false);
  }

  @Test
  void socketReadIsWaitingAtTheUsersOwnLine() {
    StackSample sample =
        of(
            RUNNABLE,
            "sun.nio.ch.Net.poll*",
            "org.postgresql.jdbc.PgStatement.executeQuery",
            "com.acme.db.Users.find",
            "com.acme.bolt.Lookup.execute",
            "org.apache.storm.topology.BasicBoltExecutor.execute");

    assertThat(sample.activity()).isEqualTo(Activity.WAITING);
    assertThat(sample.frame())
        .isEqualTo(
            "com.acme.db.Users.find(File.java:7) calling org.postgresql.jdbc.PgStatement.executeQuery");
  }

  @Test
  void executorThatWaitsToBeWokenIsIdle() {
    StackSample sample =
        of(
            Thread.State.TIMED_WAITING,
            "jdk.internal.misc.Unsafe.park*",
            WakeUpSignal.class.getName() + ".await");

    assertThat(sample.activity()).isEqualTo(Activity.IDLE);
  }

  @Test
  void compressionInCIsComputing() {
    StackSample sample = of(RUNNABLE, "java.util.zip.Deflater.deflateBytesBytes*", "Zip.execute");

    assertThat(sample.activity()).isEqualTo(Activity.COMPUTING);
    assertThat(sample.isNative()).isTrue();
  }

  @Test
  void kafkaConsumerThatWaitsForRecordsIsIdle() {
    StackSample sample =
        of(
            RUNNABLE,
            "sun.nio.ch.EPoll.wait*",
            "org.apache.kafka.clients.consumer.KafkaConsumer.poll",
            "org.apache.storm.kafka.spout.KafkaSpout.nextTuple");

    assertThat(sample.activity()).isEqualTo(Activity.IDLE);
  }

  @Test
  void monitorsAndReentrantLocksAreNotInputOrOutput() {
    StackSample parked =
        of(
            Thread.State.WAITING,
            "jdk.internal.misc.Unsafe.park*",
            "java.util.concurrent.locks.ReentrantLock.lock",
            "com.acme.Cache.get");

    assertThat(parked.activity()).isEqualTo(Activity.LOCKED_OUT);
    assertThat(of(Thread.State.BLOCKED, "com.acme.Cache.get").activity())
        .isEqualTo(Activity.LOCKED_OUT);
  }
}
