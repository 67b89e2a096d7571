package dev.gale.client;

import dev.gale.bridge.Deployment;
import dev.gale.bridge.Storage;
import dev.gale.bridge.cluster.Cluster;
import dev.gale.bridge.cluster.Hosting;
import dev.gale.bridge.cluster.Job;
import dev.gale.bridge.cluster.SavedStates;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** A part of an embedded Flink that looks like a whole one: it sees only its own jobs and files. */
final class IsolatedCluster implements Cluster {
  private final Cluster shared;
  private final Set<String> ownIds = ConcurrentHashMap.newKeySet();
  private final String folder = "shares/" + UUID.randomUUID() + "/";

  IsolatedCluster(Cluster shared) {
    this.shared = shared;
  }

  @Override
  public Job deploy(Deployment deployment, ClassLoader submitterLoader) {
    ownIds.add(deployment.id());
    return shared.deploy(deployment, submitterLoader);
  }

  @Override
  public List<Job> jobs() {
    return shared.jobs().stream().filter(job -> ownIds.contains(job.deployment().id())).toList();
  }

  @Override
  public SavedStates savedStates() {
    return shared.savedStates();
  }

  @Override
  public Hosting hosting() {
    return shared.hosting();
  }

  @Override
  public Storage storage() {
    return new Subfolder(shared.storage(), folder);
  }

  /** The shared cluster is closed by its owner. */
  @Override
  public void close() {}

  private record Subfolder(Storage parent, String prefix) implements Storage {
    @Override
    public InputStream read(String path) throws IOException {
      return parent.read(prefix + path);
    }

    @Override
    public void write(String path, InputStream content) throws IOException {
      parent.write(prefix + path, content);
    }

    @Override
    public List<String> list(String path) throws IOException {
      return parent.list(prefix + path);
    }

    @Override
    public void delete(String path) throws IOException {
      parent.delete(prefix + path);
    }
  }
}
