package dev.gale.cli.cluster;

import dev.gale.cli.launcher.HadoopFiles;
import dev.gale.flink.storage.FlinkStorage;
import java.util.Map;

/** The user's {@code gale.storage.dir}. */
final class NamedStorage {
  private NamedStorage() {}

  static FlinkStorage open(String storageDir, Map<String, String> flinkOptions) {
    new HadoopFiles(storageDir, flinkOptions).loadClient();
    return FlinkStorage.named(storageDir, flinkOptions);
  }
}
