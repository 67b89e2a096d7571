package dev.gale.flink.session;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.cluster.Cluster;
import dev.gale.bridge.cluster.Hosting;
import dev.gale.flink.Target;
import dev.gale.flink.storage.FlinkStorage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.OptionalInt;

/** Someone else's Flink session cluster, by its REST address. */
public final class SessionTarget implements Target {

  @Override
  public String name() {
    return "session";
  }

  @Override
  public Cluster connect(Settings settings) {
    RestAddress address = RestAddress.of(settings.flinkOptions());
    Requirements.checkAnswers(address.api());
    String named = settings.storageRoot();
    FlinkStorage storage =
        named != null
            ? FlinkStorage.named(named, settings.flinkOptions())
            : privateStorage(settings.galeDir(), address);
    return new SessionCluster(
        address,
        settings,
        new SessionCluster.Site(
            Hosting.SESSION, storage, named != null, jar -> false, OptionalInt.empty()));
  }

  private static FlinkStorage privateStorage(Path galeDir, RestAddress address) {
    Path folder = galeDir.resolve("sessions").resolve(address.folderName());
    try {
      FlinkStorage.createPrivately(folder);
    } catch (IOException e) {
      throw new ClusterException("Cannot create " + folder + ": " + e, e);
    }
    return FlinkStorage.local(folder);
  }
}
