package dev.gale.bridge;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The Storm that a jar was built for. A part that is not known counts as the latest. */
public record StormVersion(int major, int minor, int patch) {
  /** In a submitted config: asks for that version's behaviour. */
  public static final String SETTING = "gale.storm.version";

  private static final int UNKNOWN = Integer.MAX_VALUE;
  private static final Pattern FORM =
      Pattern.compile("([0-3])(?:\\.(?:x|(\\d{1,4})(?:\\.(?:x|(\\d{1,4})))?))?([.-].*)?");

  /** Takes forms such as 1, 1.x, 0.10, 1.2.2 and 0.9.2-incubating. */
  public static Optional<StormVersion> parse(String text) {
    Matcher parts = FORM.matcher(text.strip());
    return parts.matches()
        ? Optional.of(
            new StormVersion(part(parts.group(1)), part(parts.group(2)), part(parts.group(3))))
        : Optional.empty();
  }

  public static StormVersion anyOf(int major) {
    return new StormVersion(major, UNKNOWN, UNKNOWN);
  }

  private static int part(@Nullable String digits) {
    return digits == null ? UNKNOWN : Integer.parseInt(digits);
  }

  public boolean isBefore(int laterMajor, int laterMinor) {
    return major < laterMajor || (major == laterMajor && minor < laterMinor);
  }

  public boolean isBefore(StormVersion other) {
    return isBefore(other.major, other.minor)
        || (major == other.major && minor == other.minor && patch < other.patch);
  }

  /** Whether every whole number in JSON was a Long, in the config and in Trident's metadata. */
  public boolean readsJsonNumbersAsLong() {
    return isBefore(2, 6);
  }

  /** Whether a window emits a late tuple as a DetachedTuple. */
  public boolean detachesLateTuples() {
    return major >= 3;
  }

  /** Whether its topologies need {@link #SETTING}, as Gale's own Storm behaves otherwise. */
  public boolean needsSetting() {
    return readsJsonNumbersAsLong() || detachesLateTuples();
  }

  /** Whether values that Kryo did not know were, by default, left to Java serialization. */
  public boolean fallsBackOnJavaSerialization() {
    return isBefore(new StormVersion(1, 2, 4)) || (major == 2 && minor <= 2 && patch == 0);
  }

  @Override
  public String toString() {
    if (minor == UNKNOWN) {
      return major + ".x";
    }
    return major + "." + minor + "." + (patch == UNKNOWN ? "x" : patch);
  }
}
