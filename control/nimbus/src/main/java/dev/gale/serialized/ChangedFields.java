package dev.gale.serialized;

import java.io.Serializable;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.storm.grouping.PartialKeyGrouping;
import org.apache.storm.spout.ShellSpout;
import org.apache.storm.task.ShellBolt;

/**
 * How the serialized fields of Storm's classes have changed since 0.9, besides their underscores. A
 * field is named by its class, without the package, and its {@link #plain} name.
 */
final class ChangedFields {
  private static final Map<String, String> RENAMED =
      Map.of(
          "NGrouping.n", "number",
          "FirstN$FirstNAgg.n", "number",
          "FirstN$FirstNSortedAgg.n", "number",
          "Pair.1", "value1",
          "Pair.2", "value2");

  /** Until a task starts, these held nothing that today's classes need. */
  private static final Set<String> DROPPED =
      Set.of(
          "Debug.log",
          "IdentityGrouping.ret",
          "JitterAwareStreamGrouping.random",
          "JitterAwareStreamGrouping.stats",
          "JitterAwareStreamGrouping.targettasks",
          "MapCombinerAggStateUpdater.groupfactory",
          "MapCombinerAggStateUpdater.inputfactory",
          "MapReducerAggStateUpdater.groupfactory",
          "MapReducerAggStateUpdater.inputfactory",
          "OpaquePartitionedTridentSpoutExecutor.log",
          "PartialKeyGrouping.h1",
          "PartialKeyGrouping.h2",
          "PartialKeyGrouping.targettaskstats",
          "ShellBolt.pendingwrites",
          "ShellBolt.subprocess",
          "ShuffleGrouping.random");

  /** For these, null, false or 0 means what the old class did. */
  private static final Set<String> ADDED =
      Set.of(
          "BaseStatefulWindowedBolt.maxeventsinmemory",
          "BaseStatefulWindowedBolt.persistent",
          "BaseWindowedBolt.timestampextractor",
          "Debug.uselogger",
          "ReturnResults.conf",
          "ReturnResultsReducer.conf",
          "WindowedBoltExecutor.timestampextractor");

  /** The fields that these have gained start as in a new one. */
  private static final Map<String, Supplier<Serializable>> FRESH =
      Map.of(
          "PartialKeyGrouping", PartialKeyGrouping::new,
          "ShellBolt", ShellBolt::new,
          "ShellSpout", ShellSpout::new);

  private final String simpleName;

  ChangedFields(String className) {
    simpleName = className.substring(className.lastIndexOf('.') + 1);
  }

  /** What is left of a field's name once Storm's changes of style are set aside. */
  static String plain(String field) {
    return field.replace("_", "").toLowerCase(Locale.ROOT);
  }

  /** The plain name that an old field has today. Empty if it is to be dropped. */
  Optional<String> successorOf(String oldField) {
    String key = simpleName + "." + plain(oldField);
    return DROPPED.contains(key)
        ? Optional.empty()
        : Optional.of(RENAMED.getOrDefault(key, plain(oldField)));
  }

  boolean mayStartEmpty(String newField) {
    return ADDED.contains(simpleName + "." + plain(newField));
  }

  Optional<Serializable> freshInstance() {
    return Optional.ofNullable(FRESH.get(simpleName)).map(Supplier::get);
  }
}
