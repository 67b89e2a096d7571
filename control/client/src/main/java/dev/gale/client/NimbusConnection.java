package dev.gale.client;

import static java.util.stream.Collectors.joining;

import dev.gale.bridge.client.BlobCommands;
import dev.gale.bridge.client.Connection;
import dev.gale.bridge.client.Fleet;
import dev.gale.bridge.client.TopologyCommands;
import dev.gale.config.OperatorConfig;
import dev.gale.fleet.GaleCluster;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.apache.storm.StormSubmitter;
import org.apache.storm.generated.NimbusSummary;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/** The commands, over a Nimbus that is in this process or behind a socket. */
record NimbusConnection(
    SubmissionProgress submissions, Submitted submitted, OperatorConfig config, Runnable onClose)
    implements Connection {

  @Override
  public TopologyCommands topologies() {
    return new NimbusTopologyCommands(
        submissions.nimbus(), OperatorConfig.forStorm(config.options()), System.out);
  }

  @Override
  public BlobCommands blobs() {
    return new NimbusBlobCommands(Utils.getClientBlobStore(config.all()), System.out);
  }

  @Override
  public Fleet fleet(Fleet.Manner manner) {
    return new FleetCommands(
        new GaleCluster(
            submitted.nimbus(),
            manner,
            (name, limit) -> submitted.awaitHealthy(Set.of(name), limit)));
  }

  @Override
  public String confValue(String key) {
    return asStormShows(
        Utils.parseJson(Refusals.get(submissions.nimbus()::getNimbusConf)).get(key));
  }

  @Override
  public Upload upload(Path jar) {
    NimbusSummary leader = Refusals.get(submissions.nimbus()::getLeader);
    String location = Refusals.get(() -> StormSubmitter.submitJar(config.all(), jar.toString()));
    return new Upload(leader.get_host(), leader.get_port(), location);
  }

  @Override
  public boolean hasSubmitted() {
    return submissions.hasSubmitted();
  }

  @Override
  public void warnOfTrouble() {
    submitted.warnOfTrouble();
  }

  @Override
  public void awaitHealthy(Duration limit) {
    submitted.awaitHealthy(limit);
  }

  @Override
  public void close() {
    onClose.run();
  }

  static String asStormShows(@Nullable Object setting) {
    return setting instanceof List<?> items
        ? items.stream().map(String::valueOf).collect(joining(" "))
        : String.valueOf(setting);
  }
}
