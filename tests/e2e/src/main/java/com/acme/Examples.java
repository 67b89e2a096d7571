package com.acme;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * Runs several mains side by side, to share one JVM. Each argument is a class and its arguments,
 * separated by spaces.
 */
public final class Examples {
  /**
   * In front of a main that would stop its topology after a few seconds, however slow the machine.
   */
  private static final String KEEP = "keep:";

  private Examples() {}

  public static void main(String[] commands) throws Exception {
    // Those with arguments use StormSubmitter, which would reach another's open LocalCluster.
    Arrays.sort(commands, Comparator.comparing(command -> !command.contains(" ")));
    for (String command : commands) {
      List<String> words = List.of(command.replace(KEEP, "").split(" ", -1));
      Method main = Class.forName(words.get(0)).getMethod("main", String[].class);
      Thread thread = new Thread(() -> run(main, words, command.startsWith(KEEP)), command);
      thread.start();
      if (command.startsWith(KEEP)) {
        interruptItsSleep(thread, words.get(0));
      } else if (words.size() > 1) {
        thread.join();
      }
    }
    Thread.currentThread().join();
  }

  private static void run(Method main, List<String> words, boolean isInterrupted) {
    try {
      main.invoke(null, (Object) words.subList(1, words.size()).toArray(String[]::new));
    } catch (InvocationTargetException | IllegalAccessException e) {
      if (!isInterrupted || !String.valueOf(e.getCause()).contains("InterruptedException")) {
        throw new IllegalStateException(words.get(0) + " failed", e);
      }
    }
  }

  private static void interruptItsSleep(Thread thread, String mainClass)
      throws InterruptedException {
    while (thread.isAlive() && !sleepsIn(mainClass, thread.getStackTrace())) {
      Thread.sleep(20);
    }
    thread.interrupt();
  }

  private static boolean sleepsIn(String mainClass, StackTraceElement[] stack) {
    return stack.length > 0
        && stack[0].getMethodName().startsWith("sleep")
        && Arrays.stream(stack)
            .filter(frame -> !frame.getMethodName().startsWith("sleep"))
            .limit(1)
            .anyMatch(caller -> caller.getClassName().equals(mainClass));
  }
}
