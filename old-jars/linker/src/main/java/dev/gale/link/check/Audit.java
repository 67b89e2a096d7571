package dev.gale.link.check;

import java.util.List;

/**
 * What will break if one jar moves to Gale.
 *
 * @param storm the version that it was built for, known from {@code evidence}
 * @param reachableGaps what its topologies may need and would not find
 * @param deadGaps the same for Storm's API, in code that no topology reaches
 */
public record Audit(
    String jar,
    Verdict verdict,
    String storm,
    String evidence,
    List<String> mains,
    List<String> features,
    List<String> connectors,
    List<String> interpreters,
    List<Reason> reasons,
    List<Gap> reachableGaps,
    List<Gap> deadGaps) {

  static final String REBUILD = "Build or copy it again.";

  /** In rising order of gravity. */
  public enum Verdict {
    RUNS,
    /** It needs something that only its owner can see to, or be sure of. */
    REVIEW,
    FAILS
  }

  /** Why the verdict is not better, and what to do. */
  public record Reason(Verdict verdict, String problem, String fix) {}

  static Audit unreadable(String jar, String problem, String fix) {
    List<Reason> reasons = List.of(new Reason(Verdict.FAILS, problem, fix));
    return new Audit(
        jar,
        Verdict.FAILS,
        "",
        "",
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        reasons,
        List.of(),
        List.of());
  }
}
