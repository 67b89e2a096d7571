package dev.gale.conformance.engine;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.storm.generated.Nimbus;

/** What runs the suite's topologies. Starting one points {@code StormSubmitter} at it. */
public interface Engine extends AutoCloseable {

  /** The tag of tests that need more than Storm promises. */
  String NOT_ON_STORM = "not-on-storm";

  /** The tag of tests that need Flink's checkpoints, which the plain Gale engine leaves off. */
  String NOT_ON_GALE = "not-on-gale";

  String NOT_ON_GALE_WORKERS = "not-on-gale-workers";

  /** The tag of tests that need the engine in the test's own JVM. */
  String NOT_ON_GALE_CLUSTER = "not-on-gale-cluster";

  String NOT_ON_GALE_SESSION = "not-on-gale-session";

  Nimbus.Iface nimbus();

  /** How many workers a topology gets unless its test asks for a number. */
  int defaultWorkers();

  /** What a DRPC client needs on top of Storm's own config to reach the engine's server. */
  default Map<String, Object> drpcSettings() {
    return Map.of();
  }

  /** Starts the engine that the system property {@code engine} names. */
  static Engine start(Path directory) throws Exception {
    Path jar = SuiteJar.write(directory.resolve("topology.jar"));
    System.setProperty("storm.jar", jar.toString());
    System.setProperty("storm.options", ClusterSettings.COMMAND_LINE);

    System.setProperty("zookeeper.forceSync", "no");
    String name = System.getProperty("engine", "gale");
    return switch (name) {
      case "storm" -> new StormEngine(directory);
      case "gale" -> new GaleEngine(directory, 1, Map.of());
      case "gale-workers" ->
          new GaleEngine(directory, 3, Map.of("execution.checkpointing.interval", "100 ms"));
      case "gale-cluster" -> new LocalClusterEngine(directory);
      case "gale-session" -> new SessionEngine(directory, jar);
      default ->
          throw new IllegalArgumentException(
              "Unknown engine '"
                  + name
                  + "'. Use storm, gale, gale-workers, gale-cluster or gale-session.");
    };
  }

  @Override
  void close() throws IOException;
}
