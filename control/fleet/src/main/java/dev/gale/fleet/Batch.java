package dev.gale.fleet;

import dev.gale.console.Console;
import dev.gale.guard.TerminalText;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Works on some topologies, a few at a time, and prints a line for each. */
public final class Batch {
  /** Returns what has become of the topology. */
  public interface Work {
    String on(String name) throws Exception;
  }

  private Batch() {}

  /** Returns whether all have succeeded. */
  public static boolean run(List<String> names, int parallel, Work work) {
    ExecutorService pool = Executors.newFixedThreadPool(parallel);
    try {
      List<CompletableFuture<Boolean>> outcomes =
          names.stream()
              .map(name -> CompletableFuture.supplyAsync(() -> attempt(name, work), pool))
              .toList();
      long failed = outcomes.stream().filter(outcome -> !outcome.join()).count();
      if (failed > 0) {
        Console.LOG.error("{} of {} failed.", failed, names.size());
      }
      return failed == 0;
    } finally {
      pool.shutdown();
    }
  }

  private static boolean attempt(String name, Work work) {
    try {
      print(name, work.on(name));
      return true;
    } catch (Exception e) {
      print(name, "FAILED. " + Failures.describe(e));
      return false;
    }
  }

  public static void print(String name, String news) {
    System.out.println(TerminalText.of(name + ": " + news));
  }
}
