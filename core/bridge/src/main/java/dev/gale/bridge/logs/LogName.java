package dev.gale.bridge.logs;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The name of one of a worker's files: {@code TOPOLOGY-worker-PORT.log}, with a number behind it
 * once it has rolled over, or {@code .out}.
 *
 * @param topology its id as {@link #plain} gives it
 * @param order a worker's later lines are in the file with the higher one
 */
public record LogName(String topology, int port, boolean isOutput, int order) {
  /** The order of a file that has not rolled over. */
  public static final int PRESENT = Integer.MAX_VALUE;

  private static final Pattern FILE =
      Pattern.compile("([\\w-]+)-worker-(\\d{1,5})\\.(?:(out)|log(?:\\.(\\d{1,4}))?)");

  private static final Pattern AFTER_NAME = Pattern.compile("-\\d{1,10}-\\d{1,12}");

  /** Empty for any other file. */
  public static Optional<LogName> of(String file) {
    Matcher parts = FILE.matcher(file);
    return parts.matches()
        ? Optional.of(
            new LogName(
                parts.group(1),
                Integer.parseInt(parts.group(2)),
                parts.group(3) != null,
                parts.group(4) == null ? PRESENT : Integer.parseInt(parts.group(4))))
        : Optional.empty();
  }

  /** What the names of one worker's files have before their first dot. */
  public static String stemOf(String topologyId, Object port) {
    return plain(topologyId) + "-worker-" + port;
  }

  /** An id may have any characters, and these mean nothing to Log4j, a URL or a pattern. */
  public static String plain(String topologyId) {
    String plain = withPlainCharacters(topologyId);
    return plain.equals(topologyId)
        ? plain
        : plain + "-" + Integer.toHexString(topologyId.hashCode());
  }

  private static String withPlainCharacters(String text) {
    return text.replaceAll("[^A-Za-z0-9_-]", "_");
  }

  public boolean isOf(String topologyId) {
    return topology.equals(plain(topologyId));
  }

  /** The id of its topology, if that has this name or id. */
  public Optional<String> idIfOf(String nameOrId) {
    String start = withPlainCharacters(nameOrId);
    if (!topology.startsWith(start)) {
      return Optional.empty();
    }
    Matcher rest = AFTER_NAME.matcher(topology.substring(start.length()));
    return rest.lookingAt() && isOf(nameOrId + rest.group())
        ? Optional.of(nameOrId + rest.group())
        : Optional.of(nameOrId).filter(this::isOf);
  }
}
