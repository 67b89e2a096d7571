package dev.gale.nimbus.lifecycle;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.KryoSerializable;
import dev.gale.bridge.ClusterException;
import dev.gale.bridge.RefusedException;
import dev.gale.bridge.cluster.Job;
import dev.gale.bridge.cluster.SavedStates;
import dev.gale.bridge.state.Notes;
import dev.gale.bridge.state.Restore;
import dev.gale.nimbus.jars.LocalJars;
import dev.gale.plan.ComponentConf;
import dev.gale.plan.PlacedTypes;
import dev.gale.plan.Plan;
import dev.gale.store.Document;
import dev.gale.store.StorageCalls;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.shade.com.google.common.collect.Sets;
import org.apache.storm.utils.ObjectReader;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Refuses jars that would misread saved state, before anything stops or starts. It runs none of
 * their code, so what it cannot tell is left to each bolt, which checks again as it opens.
 */
record SavedClasses(SavedStates states, Plan plan, LocalJars jars) {
  private static final Logger LOG = LoggerFactory.getLogger(SavedClasses.class);

  /** A running job deletes each checkpoint once it has the next. */
  private static final int ATTEMPTS = 3;

  void check(Restore restore) {
    if (!plan.state().managed().isEmpty()) {
      check(states.notesOf(restore.path()), restore.dropped());
    }
  }

  /**
   * By the job's last checkpoint. A job that is too broken to show one must still be replaceable.
   */
  void checkSuccessorOf(Job job, Set<String> dropped) {
    for (int i = 0; i < ATTEMPTS; i++) {
      try {
        job.lastCheckpoint()
            .ifPresent(
                last -> check(new Restore(last.path(), Sets.union(last.dropped(), dropped))));
        return;
      } catch (ClusterException e) {
        LOG.info("Cannot read the last checkpoint of {}", plan.id(), e);
      }
    }
  }

  private void check(Notes notes, Set<String> dropped) {
    StorageCalls.run(
        "read the topology's jars",
        () -> {
          try (var loader = jars.newLoader()) {
            for (String component : plan.state().managed()) {
              if (!dropped.contains(component)) {
                check(component, notes.of(component), loader);
              }
            }
          }
        });
  }

  private void check(String component, Map<String, String> notes, ClassLoader loader) {
    Map<String, Object> conf = ComponentConf.of(plan, component);
    Optional<String> misread =
        notes.entrySet().stream()
            .filter(note -> note.getKey().startsWith(PlacedTypes.NOTE_PREFIX))
            .map(note -> Document.decode("The saved state", note.getValue().getBytes(UTF_8)))
            .map(PlacedTypes::in)
            .distinct()
            .flatMap(saved -> saved.misreadBy(today(saved.names(), conf, loader)).stream())
            .findFirst();
    if (misread.isPresent()) {
      throw new RefusedException(
          "The state of '%s' would be misread, as %s. Undo that change, or start without the state with --drop-state %s."
              .formatted(component, misread.get(), component));
    }
  }

  private static PlacedTypes today(
      List<String> names, Map<String, Object> conf, ClassLoader loader) {
    Map<String, List<String>> enums = new HashMap<>();
    Map<String, List<String>> records = new HashMap<>();
    for (String name : names) {
      try {
        Class<?> type = Class.forName(name, false, loader);
        if (mayHaveOwnSerializer(type, conf)) {
          continue;
        }
        if (type.isEnum()) {
          // Asking for the constants themselves would initialize the class.
          enums.put(
              name,
              Stream.of(type.getDeclaredFields())
                  .filter(Field::isEnumConstant)
                  .map(Field::getName)
                  .toList());
        } else if (type.isRecord()) {
          records.put(name, PlacedTypes.componentsOf(type));
        }
      } catch (ClassNotFoundException | LinkageError e) {
        LOG.debug("Cannot load {}, of which the state may hold none any more", name, e);
      }
    }
    return new PlacedTypes(enums, records);
  }

  private static boolean mayHaveOwnSerializer(Class<?> type, Map<String, Object> conf) {
    return mentionsDefaultSerializer(type)
        || KryoSerializable.class.isAssignableFrom(type)
        || !ObjectReader.getStrings(conf.get(Config.TOPOLOGY_KRYO_DECORATORS)).isEmpty()
        || namesSerializer(conf.get(Config.TOPOLOGY_KRYO_REGISTER), type);
  }

  /** By its class file, as reading annotations would initialize the enums that they name. */
  private static boolean mentionsDefaultSerializer(Class<?> type) {
    String path = "/" + type.getName().replace('.', '/') + ".class";
    return StorageCalls.get(
        "read the topology's jars",
        () -> {
          try (InputStream file = type.getResourceAsStream(path)) {
            return file != null
                && new String(file.readAllBytes(), ISO_8859_1)
                    .contains(DefaultSerializer.class.descriptorString());
          }
        });
  }

  /** The setting is a map from classes to serializers, or a list of classes and such maps. */
  private static boolean namesSerializer(@Nullable Object setting, Class<?> type) {
    return setting instanceof List<?> entries
        ? entries.stream().anyMatch(entry -> namesSerializer(entry, type))
        : setting instanceof Map<?, ?> serializers && serializers.get(type.getName()) != null;
  }
}
