package dev.gale.compare;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.client.Comparer.Request;
import dev.gale.serialized.SerializedParts;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.ComponentObject;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.task.ShellBolt;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;

/** What each component does in a comparison: it is recorded, runs as it is, or must not run. */
final class Roles {
  private static final Pattern CHECKPOINT_SPOUT = Pattern.compile(".*\\.spout\\.CheckpointSpout");
  private static final Pattern BATCH_COORDINATOR =
      Pattern.compile(".*\\.trident\\.(topology\\.MasterBatch|spout\\.TridentSpout)Coordinator");
  private static final Pattern BATCH_SOURCE =
      Pattern.compile(".*\\.trident\\.spout\\.TridentSpoutExecutor");
  private static final Pattern TRIDENT_BOLT = Pattern.compile(".*\\.TridentBoltExecutor");

  /** A recording keeps these from committing, so only the user's classes in them are judged. */
  private static final Pattern OF_KAFKA_SPOUT =
      Pattern.compile("((org\\.apache\\.)?storm|org\\.apache)\\.kafka\\..*");

  private final StormTopology topology;
  private final Set<String> spouts = new TreeSet<>();
  private final Set<String> batchComponents = new TreeSet<>();
  private final Map<String, String> notRun = new TreeMap<>();
  private final Map<String, List<String>> classes = new HashMap<>();
  private boolean runsBoltsThatMayWrite;

  /** {@code wayOut} says how objects of some classes could change another system, if they can. */
  Roles(StormTopology topology, Request request, Function<List<String>, Optional<String>> wayOut) {
    this.topology = topology;
    Set<String> ids = new TreeSet<>(StormCommon.allComponents(topology).keySet());
    for (String id : Stream.concat(request.run().stream(), request.skip().stream()).toList()) {
      if (!ids.contains(id)) {
        throw new RefusedException(
            "It has no spout or bolt '%s'. It has: %s.".formatted(id, String.join(", ", ids)));
      }
    }
    for (String id : ids) {
      if (holds(id, BATCH_COORDINATOR)) {
        batchComponents.add(id);
      } else if (request.skip().contains(id) && !holds(id, BATCH_SOURCE)) {
        notRun.put(id, "--skip names it");
      } else if (topology.get_bolts().containsKey(id) && !holds(id, BATCH_SOURCE)) {
        Optional<String> way = wayOut.apply(classesOf(id));
        if (request.run().contains(id)) {
          runsBoltsThatMayWrite |= way.isPresent();
        } else {
          way.ifPresent(how -> notRun.put(id, "it may write elsewhere, as " + how));
        }
      } else if (!holds(id, CHECKPOINT_SPOUT)) {
        admitSpout(id, request, wayOut);
      }
    }
    skipWaitingBolts();
    if (notRun.keySet().containsAll(usersBolts())) {
      throw new RefusedException(
          notRun.entrySet().stream()
              .map(bolt -> "\n  '%s': %s.".formatted(bolt.getKey(), bolt.getValue()))
              .collect(joining("", "No bolt would run. Allow some with --run.", "")));
    }
  }

  private void admitSpout(
      String id, Request request, Function<List<String>, Optional<String>> wayOut) {
    Optional<String> way =
        wayOut.apply(
            classesOf(id).stream().filter(OF_KAFKA_SPOUT.asMatchPredicate().negate()).toList());
    boolean isTridents = holds(id, BATCH_SOURCE);
    if (way.isPresent() && !request.run().contains(id)) {
      throw new RefusedException(
          "The spout '%s' may take messages from its source for good, as %s. If reading without an ack changes nothing there, give --run '%1$s'%s."
              .formatted(id, way.get(), isTridents ? "" : ". Else give --skip '" + id + "'"));
    }
    (isTridents ? batchComponents : spouts).add(id);
  }

  /** A bolt that waits for the end of another's batch would wait for good. */
  private void skipWaitingBolts() {
    for (int before = -1; before < notRun.size(); ) {
      before = notRun.size();
      topology
          .get_bolts()
          .forEach(
              (id, bolt) ->
                  bolt.get_common().get_inputs().keySet().stream()
                      .filter(input -> input.get_streamId().matches("\\$coord-.*|coord-stream"))
                      .map(GlobalStreamId::get_componentId)
                      .filter(notRun::containsKey)
                      .findFirst()
                      .ifPresent(
                          source -> notRun.putIfAbsent(id, "it waits for '" + source + "'")));
    }
  }

  private List<String> classesOf(String id) {
    return classes.computeIfAbsent(id, this::findClassesOf);
  }

  private List<String> findClassesOf(String id) {
    ComponentObject object =
        topology.get_bolts().containsKey(id)
            ? topology.get_bolts().get(id).get_bolt_object()
            : requireNonNull(topology.get_spouts().get(id)).get_spout_object();
    if (object.is_set_serialized_java()) {
      return SerializedParts.ownClassesIn(object.get_serialized_java());
    }
    return List.of(
        object.is_set_shell()
            ? ShellBolt.class.getName()
            : object.get_java_object().get_full_class_name());
  }

  private boolean holds(String id, Pattern className) {
    return classesOf(id).stream().anyMatch(className.asMatchPredicate());
  }

  private Set<String> usersBolts() {
    Set<String> bolts = new TreeSet<>(topology.get_bolts().keySet());
    bolts.removeAll(batchComponents);
    return bolts;
  }

  Set<String> spouts() {
    return spouts;
  }

  Set<String> batchComponents() {
    return batchComponents;
  }

  /** With the reason for each. */
  Map<String, String> notRun() {
    return notRun;
  }

  Set<String> idle(boolean isRecording) {
    Set<String> idle = new TreeSet<>(notRun.keySet());
    if (isRecording) {
      idle.addAll(usersBolts());
    }
    return idle;
  }

  boolean runsBoltsThatMayWrite() {
    return runsBoltsThatMayWrite;
  }

  /** Trident gives its bolts ticks of its own. */
  boolean isTridents(String id) {
    return holds(id, TRIDENT_BOLT);
  }

  /** How often a tick or a window's end comes, or 0. */
  int clockSecondsOf(String id, Map<String, Object> topologyConf) {
    Object ticks =
        Utils.merge(topologyConf, confOf(topology, id)).get(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS);
    return Math.max(ObjectReader.getInt(ticks, 0), windowSecondsOf(id));
  }

  int windowSecondsOf(String id) {
    Map<String, Object> conf = confOf(topology, id);
    Object millis =
        conf.getOrDefault(
            Config.TOPOLOGY_BOLTS_SLIDING_INTERVAL_DURATION_MS,
            conf.get(Config.TOPOLOGY_BOLTS_WINDOW_LENGTH_DURATION_MS));
    return (int) Math.ceil(ObjectReader.getDouble(millis, 0.0) / 1000);
  }

  static Map<String, Object> confOf(StormTopology topology, String id) {
    return Utils.parseJson(Utils.getComponentCommon(topology, id).get_json_conf());
  }
}
