package dev.gale.runtime.sampling;

import dev.gale.control.Activity;
import dev.gale.runtime.sync.WakeUpSignal;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What one stack says that an executor is doing. Reading that from stacks keeps all marking of
 * states off the path of a tuple.
 *
 * @param frame where in the user's code, or empty
 * @param isNative whether it seems to compute, but in C code, which may be waiting as well
 */
record StackSample(Activity activity, String frame, boolean isNative) {
  private static final String RUNTIME = "dev.gale.runtime.";
  private static final List<String> ENGINE =
      List.of(
          RUNTIME, "dev.gale.bridge.", "dev.gale.loader.", "dev.gale.flink.", "org.apache.flink.");

  /** Their time belongs to whoever calls them. */
  private static final List<String> HELPERS =
      List.of(
          "java.",
          "javax.",
          "jdk.",
          "sun.",
          "com.sun.",
          "org.apache.storm.shade.",
          "org.apache.storm.tuple.");

  /** Java calls a thread runnable while it waits in their native methods. */
  private static final List<String> INPUT_AND_OUTPUT =
      List.of("sun.nio.", "java.net.", "java.io.File", "java.io.RandomAccess", "java.io.Unix");

  /** The stack's top is first. */
  static StackSample of(StackTraceElement[] stack, Thread.State state, boolean isSpout) {
    List<StackTraceElement> frames = Arrays.asList(stack);
    Optional<StackTraceElement> actor = first(frames, frame -> !isIn(HELPERS, frame));
    if (actor.isEmpty()) {
      return nowhere(Activity.IN_ENGINE);
    }
    if (calls(frames, RUNTIME, "openTasks")) {
      return new StackSample(Activity.OPENING, usersSite(frames), false);
    }
    if (calls(frames, RUNTIME, "awaitCredit") || calls(frames, RUNTIME, "awaitOwnCredit")) {
      return nowhere(Activity.BACK_PRESSURED);
    }
    if (calls(frames, RUNTIME + "executor.DrySpoutWait", "await")) {
      return nowhere(Activity.IDLE);
    }
    if (calls(frames, WakeUpSignal.class.getName(), "await")) {
      boolean isCapped = isSpout && !calls(frames, RUNTIME + "executor.Executor", "pauseFor");
      return nowhere(isCapped ? Activity.AT_MAX_PENDING : Activity.IDLE);
    }
    if (first(frames, f -> f.getClassName().equals(RUNTIME + "transport.ValuesCodec"))
        .isPresent()) {
      StackTraceElement serializer =
          first(frames, frame -> frame.getClassName().endsWith("Serializer")).orElse(actor.get());
      return new StackSample(Activity.SERIALIZING, methodOf(serializer), false);
    }
    if (isInWaitStrategy(frames)) {
      return nowhere(Activity.IDLE);
    }
    return isIn(ENGINE, actor.get()) ? nowhere(Activity.IN_ENGINE) : inUserCode(frames, state);
  }

  /** How many executors of a chain the thread has passed through to the one whose code it is in. */
  static int placeInChain(StackTraceElement[] stack) {
    return (int) Stream.of(stack).filter(StackSample::entersFollower).count();
  }

  /** The part of a stack that is that executor's. */
  static StackTraceElement[] innermost(StackTraceElement[] stack) {
    return Stream.of(stack)
        .takeWhile(frame -> !entersFollower(frame))
        .toArray(StackTraceElement[]::new);
  }

  private static boolean entersFollower(StackTraceElement frame) {
    return frame.getClassName().equals(RUNTIME + "executor.Follower")
        && List.of("call", "takeTurn").contains(frame.getMethodName());
  }

  /**
   * With no core free, a thread loses its own to the one that it wakes. It is then seen here far
   * more often than its work explains.
   */
  static boolean isWakingAnother(StackTraceElement[] stack) {
    return stack.length > 0 && stack[0].getMethodName().equals("unpark");
  }

  private static StackSample inUserCode(List<StackTraceElement> frames, Thread.State state) {
    StackTraceElement top = frames.get(0);
    Activity activity = Activity.COMPUTING;
    if (calls(frames, "java.lang.Runtime", "gc")) {
      activity = Activity.COLLECTING;
    } else if (state == Thread.State.BLOCKED
        || (state != Thread.State.RUNNABLE
            && calls(frames, "java.util.concurrent.locks.Reentrant", "lock"))) {
      activity = Activity.LOCKED_OUT;
    } else if (state != Thread.State.RUNNABLE
        || (top.isNativeMethod() && isIn(INPUT_AND_OUTPUT, top))) {
      // A consumer that has caught up spends its time here, until a record comes.
      if (calls(frames, "org.apache.kafka.clients.consumer.KafkaConsumer", "poll")) {
        return nowhere(Activity.IDLE);
      }
      activity = Activity.WAITING;
    }
    return new StackSample(
        activity, usersSite(frames), activity == Activity.COMPUTING && top.isNativeMethod());
  }

  private static boolean isInWaitStrategy(List<StackTraceElement> frames) {
    for (int i = 0; i + 1 < frames.size(); i++) {
      if (frames.get(i).getMethodName().equals("idle") && isIn(ENGINE, frames.get(i + 1))) {
        return true;
      }
    }
    return false;
  }

  /**
   * The topmost line by the component's own authors, and the method of a library that it calls. The
   * authors are known by how the package of the lowest frame that is not Storm's begins.
   */
  private static String usersSite(List<StackTraceElement> frames) {
    List<StackTraceElement> foreign =
        frames.stream().filter(frame -> !isIn(ENGINE, frame) && !isIn(HELPERS, frame)).toList();
    if (foreign.isEmpty()) {
      return "";
    }
    String authors =
        foreign.stream()
            .map(StackSample::authorsOf)
            .filter(prefix -> !prefix.equals("org.apache.storm"))
            .reduce((upper, lower) -> lower)
            .orElse("org.apache.storm");
    StackTraceElement own = first(foreign, frame -> authorsOf(frame).equals(authors)).orElseThrow();
    String line = "%s(%s:%s)".formatted(methodOf(own), own.getFileName(), own.getLineNumber());
    int depth = frames.indexOf(own);
    return (own.getLineNumber() < 0 ? methodOf(own) : line)
        + (depth == 0 ? "" : " calling " + methodOf(frames.get(depth - 1)));
  }

  private static String authorsOf(StackTraceElement frame) {
    String[] parts = frame.getClassName().split("\\.", -1);
    int kept = frame.getClassName().startsWith("org.apache.") ? 3 : 2;
    return String.join(".", Arrays.asList(parts).subList(0, Math.min(kept, parts.length - 1)));
  }

  private static String methodOf(StackTraceElement frame) {
    return frame.getClassName() + "." + frame.getMethodName();
  }

  private static boolean calls(List<StackTraceElement> frames, String classPrefix, String method) {
    return first(
            frames,
            frame ->
                frame.getMethodName().equals(method)
                    && frame.getClassName().startsWith(classPrefix))
        .isPresent();
  }

  private static boolean isIn(List<String> classPrefixes, StackTraceElement frame) {
    return classPrefixes.stream().anyMatch(frame.getClassName()::startsWith);
  }

  private static Optional<StackTraceElement> first(
      List<StackTraceElement> frames, Predicate<StackTraceElement> wanted) {
    return frames.stream().filter(wanted).findFirst();
  }

  private static StackSample nowhere(Activity activity) {
    return new StackSample(activity, "", false);
  }
}
