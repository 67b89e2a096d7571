package dev.gale.guard;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The secrets that a text itself marks: in JSON, after an equals sign, and in a URL. */
public final class SecretText {
  public static final String MASK = "*****";

  private static final String NAME = SecretNames.IN_TEXT;
  private static final String QUOTED =
      "(?= *[\"'])(?<=" + NAME + "[\"']? ?.)(?:( *\")(?:[^\"\\\\\\n]++|\\\\.)++|( *')[^'\\n]++)";

  private static final String BARE = "(?<==)(?<=" + NAME + "=)[^\\s,;&\"']++";
  private static final String IN_URL = "(//[^/:@\\s]*:)[^/\\s]+(?=@)";

  /**
   * A match is its groups and then the secret. Every line of a log passes it, so it starts at the
   * separator, and only there looks back for a name.
   */
  public static final String REGEX = "(?i)([=:])(?:" + QUOTED + "|" + BARE + "|" + IN_URL + ")";

  public static final String REPLACEMENT = "$1$2$3$4" + MASK;

  private static final Pattern MARKED = Pattern.compile(REGEX);

  private SecretText() {}

  public static String masked(String text) {
    return MARKED.matcher(text).replaceAll(REPLACEMENT);
  }

  public static List<String> secretsIn(String text) {
    return MARKED.matcher(text).results().map(SecretText::secretOf).toList();
  }

  private static String secretOf(MatchResult match) {
    int lastGroup = match.groupCount();
    while (match.group(lastGroup) == null) {
      lastGroup--;
    }
    return match.group().substring(match.end(lastGroup) - match.start());
  }
}
