package dev.gale.testing;

import dev.gale.bridge.ClassPath;
import dev.gale.client.LocalClusterHost;
import dev.gale.flink.EmbeddedCluster;
import dev.gale.nimbus.GaleNimbus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.flink.util.FileUtils;

/** Gives each LocalCluster a Flink of its own, so that no thread outlives the cluster. */
public final class TestJvmHost implements LocalClusterHost {

  @Override
  public Instance open(Map<String, Object> clusterConf) throws IOException {
    Path files = Files.createTempDirectory("gale-flink-");
    EmbeddedCluster flink;
    try {
      flink = EmbeddedCluster.start(files, 1, Map.of());
    } catch (RuntimeException e) {
      FileUtils.deleteDirectoryQuietly(files.toFile());
      throw e;
    }
    return new Instance(
        new GaleNimbus(flink, ClassPath.INHERITED, clusterConf, Map.of()),
        () -> {
          try {
            flink.close();
          } finally {
            FileUtils.deleteDirectoryQuietly(files.toFile());
          }
        });
  }
}
