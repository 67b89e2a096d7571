package dev.gale.guard;

/** What SnakeYAML says is wrong with a file. */
public final class YamlProblem {
  private YamlProblem() {}

  /** It takes a password that starts with * or ! for an alias or a tag, and repeats it. */
  public static String withoutValue(String problem) {
    return problem.replaceFirst(
        "(?is).*(undefined alias|undefined tag handle|for the tag|invalid tag|global tag).*",
        "a value that starts with * or ! must be in quotes, unless it is a known alias or tag");
  }
}
