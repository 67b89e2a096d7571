package dev.gale.nimbus.lifecycle;

import static java.util.stream.Collectors.toMap;

import dev.gale.blob.BlobFiles;
import dev.gale.bridge.Storage;
import dev.gale.nimbus.jars.StoredJars;
import dev.gale.nimbus.topologies.Rebalance;
import dev.gale.store.StorageCalls;
import java.util.Map;
import java.util.Set;

/** What the storage still holds of topologies when their cluster is gone. */
public record StoredTopologies(Storage storage) {
  /** The names, by id, of those that the next Nimbus would start again. */
  public Map<String, String> rebalances() {
    return StorageCalls.get("read the rebalances", () -> Rebalance.loadAll(storage))
        .byId()
        .values()
        .stream()
        .collect(toMap(Rebalance::id, Rebalance::name));
  }

  /** Deletes their rebalances, their jars, and the blobs of their {@code --jars}. */
  public void delete(Set<String> ids) {
    StorageCalls.run(
        "delete the files of ended topologies",
        () -> {
          for (String id : ids) {
            Rebalance.delete(storage, id);
            for (String key : new StoredJars(storage).delete(id)) {
              new BlobFiles(storage).delete(key);
            }
          }
        });
  }
}
