package dev.gale.bridge.client;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the operator's config says about where topologies run.
 *
 * @param kind null if nothing names or implies one
 */
public record TargetChoice(
    @Nullable TargetKind kind, Map<String, String> flinkOptions, @Nullable String storageDir) {

  public TargetChoice withFlinkOptions(Map<String, String> winning) {
    Map<String, String> merged = new HashMap<>(flinkOptions);
    merged.putAll(winning);
    return new TargetChoice(kind, merged, storageDir);
  }

  @Override
  public String toString() {
    return kind + " with " + flinkOptions.keySet(); // Values may be secret.
  }
}
