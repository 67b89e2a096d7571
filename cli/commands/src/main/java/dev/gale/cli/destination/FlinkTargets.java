package dev.gale.cli.destination;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.client.TargetChoice;
import dev.gale.bridge.client.TargetKind;
import dev.gale.bridge.cluster.Cluster;
import dev.gale.cli.launcher.Extension;
import dev.gale.cli.launcher.GaleDirectory;
import dev.gale.cli.launcher.HadoopFiles;
import dev.gale.cli.launcher.Logging;
import dev.gale.flink.Target;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.ServiceLoader;
import org.apache.flink.util.TemporaryClassLoaderContext;

/** Connects to the Flink that was chosen. Commands that go to a server never load this. */
public final class FlinkTargets {
  private FlinkTargets() {}

  /** Must come before Flink is first used, as that is when it looks for Hadoop. */
  public static void loadExtensions(TargetChoice choice) throws IOException {
    if (choice.kind() == TargetKind.KUBERNETES) {
      Extension.KUBERNETES.load();
    }
    if (choice.kind() == TargetKind.YARN) {
      Extension.YARN.load();
    }
    new HadoopFiles(choice.storageDir(), choice.flinkOptions()).loadClient();
  }

  public static Cluster connect(
      TargetChoice choice, Map<String, String> flagOptions, GaleDirectory directory) {
    try {
      loadExtensions(choice);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    String name = String.valueOf(choice.kind());
    Target.Settings settings =
        new Target.Settings(
            choice.flinkOptions(),
            flagOptions,
            choice.storageDir(),
            directory.root(),
            directory.scratch(),
            line -> Logging.console().info("{}", line));
    try (var unused = TemporaryClassLoaderContext.of(FlinkTargets.class.getClassLoader())) {
      return ServiceLoader.load(Target.class).stream()
          .map(ServiceLoader.Provider::get)
          .filter(target -> target.name().equals(name))
          .findFirst()
          .orElseThrow(() -> new RefusedException("This build has no target " + name + "."))
          .connect(settings);
    }
  }
}
