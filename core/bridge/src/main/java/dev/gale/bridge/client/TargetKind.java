package dev.gale.bridge.client;

import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Where topologies run: the values of {@code gale.target}. */
public enum TargetKind {
  EMBEDDED,
  LOCAL,
  SESSION,
  YARN,
  KUBERNETES,
  SERVER;

  public static final String SETTING = "gale.target";

  private static final Map<String, TargetKind> FLINK_NAMES =
      Map.of("remote", SESSION, "yarn-application", YARN, "kubernetes-application", KUBERNETES);

  /** Also knows Flink's own names for these. */
  public static Optional<TargetKind> named(String name) {
    return Arrays.stream(values())
        .filter(kind -> kind.toString().equals(name))
        .findFirst()
        .or(() -> Optional.ofNullable(FLINK_NAMES.get(name)));
  }

  public static String names() {
    return Arrays.stream(values()).map(TargetKind::toString).collect(Collectors.joining(", "));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
