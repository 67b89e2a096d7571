package dev.gale.fleet.storm;

/**
 * A row of {@code storm list}.
 *
 * @param memoryMb what the scheduler has reserved for it; 0 before Storm 1.0
 */
public record Listed(String id, String name, int workers, String status, long memoryMb) {
  public static final String ACTIVE = "ACTIVE";
  public static final String INACTIVE = "INACTIVE";
  public static final String KILLED = "KILLED";

  /** The numbers are those of TopologySummary's fields. */
  static Listed of(RawStruct summary) {
    return new Listed(
        summary.text(1),
        summary.text(2),
        (int) summary.number(5),
        summary.text(7),
        Math.round(summary.number(524) + summary.number(525)));
  }
}
