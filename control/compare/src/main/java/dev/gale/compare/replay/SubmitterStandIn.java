package dev.gale.compare.replay;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.storm.StormSubmitter;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.SubmitOptions;

/**
 * Gets {@code StormSubmitter}'s name on a real Storm's class path. It ends the {@code main} at its
 * submit, so that nothing after that runs.
 */
public final class SubmitterStandIn {
  private SubmitterStandIn() {}

  public static void submitTopology(String name, Map<String, Object> conf, StormTopology topology)
      throws IOException, ReflectiveOperationException {
    if (System.getProperty(Submitted.WANTED, name).equals(name)) {
      Exchange.write(
          Path.of(System.getProperty(Submitted.FILE)), Submitted.of(name, conf, topology));
      Runtime.getRuntime().halt(0);
    }
    System.out.println("It submitted '" + name + "'.");
  }

  public static void submitTopology(
      String name, Map<String, Object> conf, StormTopology topology, SubmitOptions options)
      throws IOException, ReflectiveOperationException {
    submitTopology(name, conf, topology);
  }

  public static void submitTopology(
      String name,
      Map<String, Object> conf,
      StormTopology topology,
      SubmitOptions options,
      StormSubmitter.ProgressListener listener)
      throws IOException, ReflectiveOperationException {
    submitTopology(name, conf, topology);
  }

  public static void submitTopologyAs(
      String name,
      Map<String, Object> conf,
      StormTopology topology,
      SubmitOptions options,
      StormSubmitter.ProgressListener listener,
      String user)
      throws IOException, ReflectiveOperationException {
    submitTopology(name, conf, topology);
  }

  public static void submitTopologyWithProgressBar(
      String name, Map<String, Object> conf, StormTopology topology)
      throws IOException, ReflectiveOperationException {
    submitTopology(name, conf, topology);
  }

  public static void submitTopologyWithProgressBar(
      String name, Map<String, Object> conf, StormTopology topology, SubmitOptions options)
      throws IOException, ReflectiveOperationException {
    submitTopology(name, conf, topology);
  }
}
