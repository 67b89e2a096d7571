package dev.gale.server;

import dev.gale.bridge.RefusedException;
import dev.gale.plan.SerializedClasses;
import java.io.ObjectStreamClass;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.storm.generated.ComponentCommon;
import org.apache.storm.generated.ComponentObject;
import org.apache.storm.generated.Grouping;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.utils.Utils;
import org.apache.storm.utils.VersionInfo;

/**
 * Refuses a topology that another version of Storm serialized in a way that Gale's cannot read.
 * Such objects would fail in every worker, or load with fields missing.
 */
final class ClientVersions {
  private static final Pattern VERSION = Pattern.compile("(\\d{1,4})\\.(\\d{1,4})");
  private static final int MAJOR = 2;
  private static final int FIRST_MINOR = 6;
  private static final int LAST_MINOR = 8;

  /** Storm 2.7 replaced the methods of these spouts' emitters. */
  private static final String PARTITIONED_SPOUT = "PartitionedTridentSpoutExecutor";

  private static final String USE_GALE_JAR =
      "Submit it with `gale jar` in place of `storm jar`, which runs its main with Gale's own"
          + " storm-client.";

  private ClientVersions() {}

  static void check(StormTopology topology) {
    List<byte[]> objects = serializedIn(topology);
    if (objects.isEmpty()) {
      return; // Shell components are plain Thrift, which every version writes alike.
    }
    if (objects.stream().anyMatch(bytes -> SerializedClasses.outermostIn(bytes).isEmpty())) {
      throw new RefusedException(
          "One of its spouts, bolts, groupings or hooks is no serialized Java object. Send them as TopologyBuilder writes them, without compression.");
    }
    String client =
        topology.is_set_storm_version()
            ? "Storm " + topology.get_storm_version()
            : "a Storm older than 1.1";
    List<SerializedClasses.Descriptor> classes =
        objects.stream().flatMap(bytes -> SerializedClasses.ofStormIn(bytes).stream()).toList();
    if (classes.stream().anyMatch(used -> !used.name().startsWith("org.apache."))) {
      throw new RefusedException(
          "It was built with Storm 0.x, whose packages are backtype.storm and storm.trident."
              + " "
              + USE_GALE_JAR);
    }
    int minor = minorOf(String.valueOf(topology.get_storm_version()));
    if (minor < FIRST_MINOR || minor > LAST_MINOR) {
      throw new RefusedException(
          "It was serialized by %s, and this server takes Storm %d.%d to %d.%d. %s"
              .formatted(client, MAJOR, FIRST_MINOR, MAJOR, LAST_MINOR, USE_GALE_JAR));
    }
    for (SerializedClasses.Descriptor used : classes) {
      if (minor < 7 && used.name().endsWith(PARTITIONED_SPOUT)) {
        throw new RefusedException(
            "It has a partitioned Trident spout for %s, whose interface changed in 2.7. %s"
                .formatted(client, USE_GALE_JAR));
      }
      if (hasChanged(used)) {
        throw new RefusedException(
            "It holds a %s from %s, whose serialVersionUID is not that of Gale's Storm %s. %s"
                .formatted(used.name(), client, VersionInfo.getVersion(), USE_GALE_JAR));
      }
    }
  }

  /** Negative for another major version, or none. */
  private static int minorOf(String version) {
    Matcher parts = VERSION.matcher(version);
    return parts.lookingAt() && Integer.parseInt(parts.group(1)) == MAJOR
        ? Integer.parseInt(parts.group(2))
        : -1;
  }

  private static boolean hasChanged(SerializedClasses.Descriptor used) {
    Class<?> ours;
    try {
      ours = Class.forName(used.name(), false, StormTopology.class.getClassLoader());
    } catch (ClassNotFoundException fromTheUsersJar) {
      return false;
    }
    // Only what storm-client defines: finding the number initialises the class.
    return ours.getProtectionDomain().equals(StormTopology.class.getProtectionDomain())
        && ObjectStreamClass.lookupAny(ours).getSerialVersionUID() != used.serialVersionUid();
  }

  private static List<byte[]> serializedIn(StormTopology topology) {
    List<byte[]> objects = new ArrayList<>();
    topology.get_spouts().values().forEach(s -> add(s.get_spout_object(), s.get_common(), objects));
    topology.get_bolts().values().forEach(b -> add(b.get_bolt_object(), b.get_common(), objects));
    if (topology.is_set_worker_hooks()) {
      topology.get_worker_hooks().forEach(hook -> objects.add(Utils.toByteArray(hook.duplicate())));
    }
    return objects;
  }

  private static void add(ComponentObject component, ComponentCommon common, List<byte[]> objects) {
    if (component.is_set_serialized_java()) {
      objects.add(component.get_serialized_java());
    }
    for (Grouping grouping : common.get_inputs().values()) {
      if (grouping.is_set_custom_serialized()) {
        objects.add(grouping.get_custom_serialized());
      }
    }
  }
}
