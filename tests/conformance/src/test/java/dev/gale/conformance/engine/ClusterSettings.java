package dev.gale.conformance.engine;

import java.util.Map;
import org.apache.storm.Config;

/** The settings that every engine has before a test adds its own. */
public final class ClusterSettings {

  /** What an operator would pass with {@code -c}. */
  static final String COMMAND_LINE = "layer.command-line=command-line,layer.component=command-line";

  /** The cluster's storm.yaml. */
  static final Map<String, Object> STORM_YAML =
      Map.of(
          // So long that only the tests about timeouts meet one, however slow the machine.
          Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS,
          600,
          "layer.cluster",
          "cluster",
          "layer.submitted",
          "cluster");

  /** What an operator would pass to Gale with {@code --override}. */
  static final Map<String, Object> OVERRIDES = Map.of("layer.override", "override");

  static final Map<String, Object> FREE_DRPC_PORTS =
      Map.of(Config.DRPC_PORT, 0, Config.DRPC_INVOCATIONS_PORT, 0, "drpc.http.port", -1);

  private ClusterSettings() {}
}
