package dev.gale.guard;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The secrets that a text itself marks: by a name in front of them, or by their place in a URL. */
public final class SecretText {
  public static final String MASK = "*****";

  private static final String EQUALS = " ?=>? ?";
  private static final String QUOTED_NAME_END = "\\\\?[\"']";
  private static final String ANY_SIGN = "(?:" + QUOTED_NAME_END + ")?(?:" + EQUALS + "| ?:) *+";

  /** A colon also follows a class, a topology, and a word such as "token" in a sentence. */
  private static final String COLON =
      "(?=:)(?<!(?<![\\w-])[A-Z][a-z]{1,20}[A-Z]\\w{1,40}|[.$][A-Z][a-z]{1,20}|-auth|-tokens)"
          + "(?<!(?<![\\w.-])(?i:token|pass|auth|secret|credential)s?): ?";

  private static final String AS_FLAG = "(?<=(?<!\\S)-[\\w.-]{1,60}) (?!-)";
  private static final String LOOSE_SIGN =
      SecretNames.AFTER_WORD + "(?:" + COLON + "|" + AS_FLAG + ")";
  private static final String AS_ELEMENT = "(?<=<[\\w.-]{1,60})>";

  /** Punctuation belongs to a value, unless the next setting or the end of a word follows it. */
  private static final String BARE_PART =
      "(?:[^\\s,;&\"']++|[,;&](?![\\w. -]{1,40}=)(?=[^\\s\"'])|[\"'](?=\\w))";

  private static final String NOT_SECRET =
      "(?:(?i:true|false|null|none)|\\*{5,}+|\\[hidden]|(?:Bearer )?TOKEN)[})\\].]*+"
          + ("(?!" + BARE_PART + ")");

  /** Each is one group and then the secret. */
  private static final String VALUE =
      String.join(
          "|",
          "(" + ANY_SIGN + "\")(?:[^\"\\\\\\n]++|\\\\.)++(?<!\"true|\"false)",
          "(" + ANY_SIGN + "')[^'\\n]++(?<!'true|'false)",
          "(" + ANY_SIGN + "\\\\\")(?:[^\"\\\\\\n]++|\\\\{3}\"|\\\\(?!\"))++",
          "(" + EQUALS + ")\\{(?:[^}\\n]++|}})++}",
          "(" + ANY_SIGN + "\\[)(?!hidden])[^\\]\\n]++",
          "(" + QUOTED_NAME_END + " ?: ?)\\d{4,}+",
          "(" + AS_ELEMENT + ")[^<\\n]++(?=</)",
          ("((?:" + EQUALS + "|" + LOOSE_SIGN + ")(?:(?:Bearer|Basic) )?+)")
              + ("(?![\"'=>]|\\[]|" + NOT_SECRET + ")" + BARE_PART + "++"));

  /** Likewise, for those that need no name. */
  private static final String BY_PLACE =
      String.join(
          "|",
          "(://[^/:\\s\\[\"]{0,128}+:)"
              + "(?:[^/\\s\"]{1,256}(?=@)|(?!\\d++[/,?])[^\\s@\"']{1,256}+(?=@))",
          "(jdbc:oracle:\\w{1,8}+:[\\w$#\\[\\]]{1,128}+/)(?:\"[^\"\\n]++\"|\\S{1,256})(?=@)",
          "(Bearer )[\\w.~+/=-]{16,}+",
          "(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----\\s?)(?:[\\w+/=\\\\]++|\\s(?=[\\w+/=]{16}))++");

  /** A match is its groups and then the secret. Every line of a log passes it. */
  public static final String REGEX =
      ("(?=[" + SecretNames.INITIALS + ":B-])")
          + ("(?:(" + SecretNames.END_OF_NAME + ")(?:" + VALUE + ")|" + BY_PLACE + ")");

  public static final String REPLACEMENT = "$1$2$3$4$5$6$7$8$9$10$11$12$13" + MASK;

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
