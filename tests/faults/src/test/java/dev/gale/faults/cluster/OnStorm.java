package dev.gale.faults.cluster;

import com.acme.audit.Audited;
import dev.gale.bench.engine.Submission;
import dev.gale.bench.engine.storm.StormCluster;
import dev.gale.support.Build;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.storm.utils.NimbusClient;

/** A real Storm cluster. */
public record OnStorm(StormCluster storm, Path folder) implements Cluster {
  @Override
  public void submit(Audited topology) throws Exception {
    storm.submit(
        new Submission(Build.jar("audited"), topology.commandLine(), List.of(topology.name())),
        Map.of(),
        folder);
  }

  @Override
  public NimbusClient connect() {
    return storm.connect();
  }

  @Override
  public void killMaster() throws Exception {
    storm.killAndRestartNimbus();
  }

  @Override
  public long senderFor(long worker) {
    return worker;
  }

  @Override
  public boolean isWhole() {
    return !list().isEmpty();
  }
}
