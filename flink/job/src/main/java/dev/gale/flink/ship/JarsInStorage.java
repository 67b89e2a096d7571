package dev.gale.flink.ship;

import dev.gale.bridge.ClassPath;
import dev.gale.flink.control.Launch;
import dev.gale.flink.storage.FlinkStorage;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Puts a topology's jars into its job's folder, where TaskManagers that share that disk read them.
 * Inside the job jar, Flink would copy them four times and hash them twice, which is most of what a
 * submit costs it.
 */
public final class JarsInStorage {
  private JarsInStorage() {}

  /** False where a class path could not name a file of the storage. */
  public static boolean suits(FlinkStorage storage) {
    return storage
        .localFolder()
        .filter(it -> !it.toString().contains(File.pathSeparator))
        .isPresent();
  }

  /** Returns the launch with the paths of the copies. They go with the job's folder. */
  public static Launch put(Launch launch, FlinkStorage storage, Predicate<Path> isInstalled)
      throws IOException {
    ClassPath classPath = launch.deployment().classPath();
    List<String> user = new ArrayList<>();
    for (String jar : classPath.user()) {
      if (isInstalled.test(Path.of(jar))) {
        user.add(jar);
        continue;
      }
      // A folder each, since jars keep their names and two may have the same.
      String copy = "%s/jar-%d/%s".formatted(launch.folder(), user.size(), JobJar.nameOf(jar));
      try (InputStream content = Files.newInputStream(Path.of(jar))) {
        storage.write(copy, content);
      }
      user.add(storage.localFolder().orElseThrow().resolve(copy).toString());
    }
    return new Launch(
        launch.id(),
        launch.deployment().withClassPath(new ClassPath(classPath.platform(), user)),
        launch.submittedAt(),
        launch.flinkOptions(),
        launch.storageRoot(),
        launch.recoveryRoot());
  }
}
