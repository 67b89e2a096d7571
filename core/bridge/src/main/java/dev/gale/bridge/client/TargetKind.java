package dev.gale.bridge.client;

import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Where topologies run: the values of {@code gale.target}. */
public enum TargetKind {
  EMBEDDED,

  /** The Flink of {@code gale cluster}, reached without the server in front of it. */
  CLUSTER_DIRECT,
  SESSION,
  YARN,
  KUBERNETES,
  SERVER;

  public static final String SETTING = "gale.target";

  private static final Map<String, TargetKind> OTHER_NAMES =
      Map.of(
          "local",
          CLUSTER_DIRECT,
          "remote",
          SESSION,
          "yarn-application",
          YARN,
          "kubernetes-application",
          KUBERNETES);

  /** Also knows Flink's own names for these, and {@code local}, which users' scripts have. */
  public static Optional<TargetKind> named(String name) {
    return Arrays.stream(values())
        .filter(kind -> kind.toString().equals(name))
        .findFirst()
        .or(() -> Optional.ofNullable(OTHER_NAMES.get(name)));
  }

  public static String names() {
    return Arrays.stream(values()).map(TargetKind::toString).collect(Collectors.joining(", "));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
