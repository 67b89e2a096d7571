package dev.gale.bridge.client;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What {@code gale compare} has found.
 *
 * @param storm the name of the Storm that ran
 * @param recorded tuples, by spout
 * @param notRun the reasons, by component
 * @param cost null if it was not measured
 */
public record Comparison(
    String topology,
    String storm,
    Map<String, Integer> recorded,
    Map<String, String> notRun,
    List<Finding> findings,
    @Nullable Cost cost) {

  public enum Verdict {
    SAME,
    /** It differs between runs of Storm too. What does not is the same on Gale. */
    VARIES,
    DIFFERS,
    /** No tuple came, so there was nothing to compare. */
    EMPTY
  }

  /** One stream, input or set of acks, with its number of tuples on each engine. */
  public record Finding(
      String component,
      String subject,
      Verdict verdict,
      int onStorm,
      int onGale,
      String why,
      List<String> examples) {}

  /** The CPU time for each tuple of a spout, and the live heap. */
  public record Cost(double stormMicros, double galeMicros, long stormHeapMb, long galeHeapMb) {}

  public long count(Verdict verdict) {
    return findings.stream().filter(finding -> finding.verdict() == verdict).count();
  }
}
