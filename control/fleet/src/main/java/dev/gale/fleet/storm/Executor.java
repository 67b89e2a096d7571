package dev.gale.fleet.storm;

import java.util.Map;

/**
 * One executor on Storm, and a bolt's work over the last ten minutes.
 *
 * @param isUp whether Nimbus has heard from it
 */
public record Executor(
    String component, int tasks, boolean isUp, double executedPerSecond, double busyShare) {
  private static final int WINDOW_SECONDS = 600;

  /** Storm's and Trident's own streams are busy also while a topology reads nothing. */
  public static boolean isOfUser(String stream) {
    return !stream.startsWith("__") && !stream.startsWith("$");
  }

  /** The numbers are those of the fields of ExecutorSummary and of the structs in it. */
  static Executor of(RawStruct summary) {
    RawStruct bolt = summary.struct(7).struct(3).struct(1);
    Map<?, ?> latencies = bolt.map(5, String.valueOf(WINDOW_SECONDS));
    double executed = 0;
    double millis = 0;
    for (Map.Entry<?, ?> input : bolt.map(4, String.valueOf(WINDOW_SECONDS)).entrySet()) {
      double count =
          isOfUser(((RawStruct) input.getKey()).text(2))
              ? ((Number) input.getValue()).doubleValue()
              : 0;
      executed += count;
      millis +=
          latencies.get(input.getKey()) instanceof Number each ? count * each.doubleValue() : 0;
    }
    double uptime = summary.number(5);
    double seconds = Math.max(1, Math.min(WINDOW_SECONDS, uptime));
    RawStruct tasks = summary.struct(1);
    return new Executor(
        summary.text(2),
        (int) (tasks.number(2) - tasks.number(1)) + 1,
        uptime > 0 || summary.fields().containsKey(7),
        executed / seconds,
        millis / 1000 / seconds);
  }
}
