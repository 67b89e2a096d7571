package dev.gale.nimbus.admission;

import dev.gale.bridge.RefusedException;
import dev.gale.nimbus.jars.LocalJars;
import dev.gale.plan.Submission;
import dev.gale.store.StorageCalls;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.jspecify.annotations.Nullable;

/** Checks that the classes a config names exist, before a worker crashes on them for ever. */
public final class NamedClasses {
  /** Each holds a class name, a list of them, or a list of maps with a "class" entry. */
  private static final List<String> TOPOLOGY_KEYS =
      List.of(
          Config.TOPOLOGY_KRYO_FACTORY,
          Config.TOPOLOGY_TUPLE_SERIALIZER,
          Config.TOPOLOGY_AUTO_TASK_HOOKS,
          Config.TOPOLOGY_AUTO_CREDENTIALS,
          Config.TOPOLOGY_SPOUT_WAIT_STRATEGY,
          Config.TOPOLOGY_BOLT_WAIT_STRATEGY,
          Config.TOPOLOGY_BACKPRESSURE_WAIT_STRATEGY,
          Config.TOPOLOGY_METRICS_CONSUMER_REGISTER,
          Config.TOPOLOGY_METRICS_REPORTERS,
          Config.TOPOLOGY_EVENT_LOGGER_REGISTER,
          Config.TOPOLOGY_MULTILANG_SERIALIZER,
          Config.TOPOLOGY_STATE_PROVIDER);

  /** Storm ignores the other keys in a component's config. */
  private static final List<String> COMPONENT_KEYS =
      List.of(Config.TOPOLOGY_SPOUT_WAIT_STRATEGY, Config.TOPOLOGY_STATE_PROVIDER);

  private static final String SKIP_MISSING = Config.TOPOLOGY_SKIP_MISSING_KRYO_REGISTRATIONS;

  private final ClassLoader loader;

  private NamedClasses(ClassLoader loader) {
    this.loader = loader;
  }

  /** Loads the classes, but initialises none. */
  public static void check(Submission submission, LocalJars jars) {
    StorageCalls.run(
        "read the topology's jars",
        () -> {
          try (var loader = jars.newLoader()) {
            new NamedClasses(loader).check(submission);
            WorkerHooks.check(submission.topology(), loader);
          }
        });
  }

  private void check(Submission submission) {
    Map<String, Object> conf = submission.conf();
    TOPOLOGY_KEYS.forEach(key -> requireAll(key, conf.get(key), ""));
    ConfigAssembly.componentConfs(submission.topology())
        .forEach(
            (id, own) ->
                COMPONENT_KEYS.forEach(
                    key -> requireAll(key + " of component '" + id + "'", own.get(key), "")));

    if (!Boolean.TRUE.equals(conf.get(SKIP_MISSING))) {
      String orSkip = " To go on without it, set " + SKIP_MISSING + " to true.";
      String register = Config.TOPOLOGY_KRYO_REGISTER;
      if (conf.get(register) instanceof Map<?, ?> serializers) {
        requireAll(register, serializers.keySet(), orSkip);
        requireAll(register, serializers.values(), orSkip);
      }
      requireAll(
          Config.TOPOLOGY_KRYO_DECORATORS, conf.get(Config.TOPOLOGY_KRYO_DECORATORS), orSkip);
    }
  }

  private void requireAll(String setting, @Nullable Object value, String otherWayOut) {
    for (Object entry : ConfigAssembly.entriesOf(value)) {
      Object name = entry instanceof Map<?, ?> plugin ? plugin.get("class") : entry;
      try {
        Class.forName(String.valueOf(name), false, loader);
      } catch (ClassNotFoundException | LinkageError e) {
        String problem =
            e instanceof LinkageError ? "cannot be loaded (" + e + ")" : "is in none of its jars";
        throw new RefusedException(
            "%s names the class %s, which %s. Correct the name, or add the jar with --jars.%s"
                .formatted(setting, name, problem, otherWayOut),
            e);
      }
    }
  }
}
