package dev.gale.drpc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.gale.bridge.RefusedException;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.apache.storm.Config;
import org.apache.storm.drpc.DRPCSpout;
import org.apache.storm.generated.ComponentObject;
import org.apache.storm.generated.DistributedRPCInvocations;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.utils.DRPCClient;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.ServiceRegistry;

/**
 * A topology's DRPC spouts, by where they get their requests. They are found in the serialized
 * bytes, inside Trident's wrappers too, since deserializing would run the user's code.
 *
 * @param inProcess those that were built with a LocalDRPC of this JVM
 */
public record DrpcSpouts(List<String> inProcess, List<String> remote) {
  private static final String SPOUT = DRPCSpout.class.getName();
  private static final String CLASS_DESCRIPTOR = "r\0" + (char) SPOUT.length() + SPOUT;
  private static final Pattern SERVICE_ID =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  public static DrpcSpouts of(StormTopology topology) {
    TreeSet<String> inProcess = new TreeSet<>();
    TreeSet<String> remote = new TreeSet<>();
    topology
        .get_spouts()
        .forEach(
            (id, spec) -> {
              ComponentObject spout = spec.get_spout_object();
              if (spout.is_set_serialized_java()) {
                String bytes = new String(spout.get_serialized_java(), ISO_8859_1);
                if (bytes.contains(CLASS_DESCRIPTOR)) {
                  (namesLocalService(bytes) ? inProcess : remote).add(id);
                }
              } else if (spout.is_set_java_object()
                  && SPOUT.equals(spout.get_java_object().get_full_class_name())) {
                (DRPCClient.isLocalOverride() ? inProcess : remote).add(id);
              }
            });
    return new DrpcSpouts(List.copyOf(inProcess), List.copyOf(remote));
  }

  private static boolean namesLocalService(String bytes) {
    return SERVICE_ID
        .matcher(bytes)
        .results()
        .map(id -> ServiceRegistry.getService(id.group()))
        .anyMatch(DistributedRPCInvocations.Iface.class::isInstance);
  }

  /** Refuses spouts that would crash for want of a server. */
  public void requireServers(Map<String, Object> conf) {
    if (!remote.isEmpty() && ObjectReader.getStrings(conf.get(Config.DRPC_SERVERS)).isEmpty()) {
      throw new RefusedException(
          ("Its spout '%s' takes DRPC requests, but %s names no server. Set it to hosts that run"
                  + " 'gale drpc' or 'gale server' and that the workers can reach.")
              .formatted(remote.get(0), Config.DRPC_SERVERS));
    }
  }

  /** For workers in other processes, where such a spout would wait for ever. */
  public void refuseInProcess() {
    if (!inProcess.isEmpty()) {
      throw new RefusedException(
          ("The spout '%s' takes requests from a LocalDRPC, which a cluster's workers cannot reach."
                  + " Build it without one, so that it uses %s, or run it with 'gale local'.")
              .formatted(inProcess.get(0), Config.DRPC_SERVERS));
    }
  }
}
