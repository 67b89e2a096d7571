package dev.gale.flink;

import dev.gale.bridge.cluster.Cluster;
import dev.gale.bridge.cluster.Job;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A kind of Flink that Gale can deploy to from outside. Each is registered as a service. */
public interface Target {

  /**
   * How to reach a cluster.
   *
   * @param flinkOptions the user's, with Flink's own flags already turned into options
   * @param flagOptions those of them that this command's flags gave. A server has none.
   * @param storageRoot the user's {@code gale.storage.dir}; each target has a default or refuses
   * @param galeDir the user's {@code $GALE_DIR}
   * @param scratch a private folder for this process
   * @param progress takes one short line for each step of a deployment
   */
  record Settings(
      Map<String, String> flinkOptions,
      Map<String, String> flagOptions,
      @Nullable String storageRoot,
      Path galeDir,
      Path scratch,
      Consumer<String> progress) {
    public Settings(
        Map<String, String> flinkOptions,
        @Nullable String storageRoot,
        Path galeDir,
        Path scratch,
        Consumer<String> progress) {
      this(flinkOptions, Map.of(), storageRoot, galeDir, scratch, progress);
    }

    /** A topology keeps the options that it was submitted with, unless flags say otherwise. */
    public Map<String, String> optionsAfter(Job job) {
      Map<String, String> options = new HashMap<>(job.flinkOptions());
      options.putAll(flagOptions);
      return options;
    }
  }

  /** What users write for {@code gale.target}. */
  String name();

  /** Throws {@link dev.gale.bridge.ClusterException} promptly if the cluster cannot be used. */
  Cluster connect(Settings settings);
}
