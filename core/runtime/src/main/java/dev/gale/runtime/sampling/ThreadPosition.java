package dev.gale.runtime.sampling;

import dev.gale.control.Activity;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Where an executor's thread is at one moment.
 *
 * @param placeInChain of the executor whose code it is in
 * @param isAtWork false while it waits for tuples, acks or credit
 * @param stack that executor's frames, one a line, as in a stack trace
 */
public record ThreadPosition(int placeInChain, boolean isAtWork, String stack) {
  private static final int MAX_FRAMES = 60;
  private static final Set<Activity> WAITS =
      Set.of(Activity.IDLE, Activity.BACK_PRESSURED, Activity.AT_MAX_PENDING);

  public static ThreadPosition of(Thread thread) {
    StackTraceElement[] all = thread.getStackTrace();
    StackTraceElement[] own = StackSample.innermost(all);
    Activity activity = StackSample.of(own, thread.getState(), /* isSpout= */ false).activity();
    return new ThreadPosition(
        StackSample.placeInChain(all),
        all.length > 0 && !WAITS.contains(activity),
        Stream.of(own)
            .limit(MAX_FRAMES)
            .map(ThreadPosition::lineOf)
            .collect(Collectors.joining("\n")));
  }

  /** Without the class loader and module that a live thread's frames name. */
  private static String lineOf(StackTraceElement frame) {
    return "\tat "
        + new StackTraceElement(
            frame.getClassName(),
            frame.getMethodName(),
            frame.getFileName(),
            frame.getLineNumber());
  }
}
