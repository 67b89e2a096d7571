package dev.gale.guard;

import java.util.regex.Pattern;

/**
 * The one list of names that mark a value as secret, in config and in text alike. It is a regular
 * expression because Flink's processes can be given nothing else.
 */
public final class SecretNames {
  /** Of every word below, so that a search passes over other characters at once. */
  static final String INITIALS = "acjkpstuACJKPSTU";

  private static final String KINDS_OF_KEY =
      "api|access|account|app|application|auth|client|consumer|crypto|cipher|aes|rsa|hmac|jwt|ssh"
          + "|ssl|tls|gpg|pgp|sas|keystore|encrypt|encryption|decryption|signing|licen[cs]e|master"
          + "|private|secret|security|shared|subscription|admin";

  /** They count as any word of a name: dbPassword, PGPASSWORD, password.prod, but not tokenizer. */
  private static final String WORDS =
      "(?i:(?:pass(?:word|wd|phrase|code)|secret|credential"
          + "|token(?<!(?:max|num|next|page|continuation)[._-]?token)"
          + ("|key(?<=(?:" + KINDS_OF_KEY + ")[._-]?key)")
          + ")s?)(?:(?![A-Za-z])|(?<=[a-z])(?=[A-Z]))";

  /** They count only at the end of a name: redis.auth, but not auth.user. */
  private static final String LAST_WORDS =
      "(?i:pass(?<!(?:by|com|sur|over|under|low|high|band|first|second|single|multi)[._-]?pass)"
          + "|pwd?|auth(?:orization\\.digest|orization|[._-]payload)?|creds|jaas\\.config|user\\.info"
          + "|sig(?<=[?&]sig)|signature(?<=(?:amz-|access)signature))";

  /** A name that ends so tells something about a secret: password.file, tokenTtl. */
  private static final String FACTS =
      "file|path|dir|location|url|uri|endpoint|host|port|name|alias|type|class|classes|provider"
          + "|source|plugin|method|algorithm|encoding|format|field|column|header|prefix|pattern"
          + "|regex|delimiter|separator|filter|topic|table|stream|enabled|required|length|size"
          + "|count|limit|ttl|timeout|interval|expiry|ms|millis|secs|seconds|minutes|user|version"
          + "|configkeys";

  /** From the word that marks a name as secret to the end of that name. It has no group. */
  static final String END_OF_NAME =
      ("(?:" + WORDS + "[\\w.-]{0,80}+")
          + ("(?<![._-](?i:" + FACTS + ")|(?=[A-Z])(?i:" + FACTS + "))")
          + "(?<!(?i:name)|auto-credentials)"
          + ("|" + LAST_WORDS + "[._-]?\\d{0,3}+)");

  /** Holds just behind a name whose last word is the one that marks it. */
  static final String AFTER_WORD = "(?<=" + WORDS + "|" + LAST_WORDS + ")";

  private static final Pattern SECRET = Pattern.compile(END_OF_NAME + "$");
  private static final Pattern ENDS_IN_WORD =
      Pattern.compile("$" + AFTER_WORD + "(?<!(?i:tokens|keys))");

  /** Most keys that are on no list, such as stripe.key, open something. These only sort data. */
  private static final Pattern OTHER_KEY =
      Pattern.compile(
          "(?i)(?<!(?:partition|partitioning|routing|row|sort|primary|foreign|group|grouping|shard"
              + "|sharding|hash|message|record|tuple|field|join|lookup|dedup|index|cache|state|blob"
              + "|object|public|id|unique|stream|event|window|metric|kafka)[._-]?)key$");

  private SecretNames() {}

  public static boolean isSecret(String name) {
    return SECRET.matcher(plain(name)).find();
  }

  /** Whether even a number is secret under it: db.password, but not token.bucket or max.tokens. */
  public static boolean isSecretNumber(String name) {
    return ENDS_IN_WORD.matcher(plain(name)).find();
  }

  /** Whether the name leaves it open, so that the value has to tell. */
  public static boolean mayBeSecret(String name) {
    return OTHER_KEY.matcher(name).find();
  }

  private static String plain(String name) {
    return name.replaceAll("[^\\w.-]", ".");
  }
}
