package dev.gale.conformance.kit;

import static dev.gale.conformance.kit.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.storm.generated.ErrorInfo;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.TopologyInfo;
import org.apache.storm.thrift.TException;

/** A submitted topology, as Nimbus shows it. */
public final class RunningTopology {
  private final Nimbus.Iface nimbus;
  private final String name;
  private boolean isKilled;

  RunningTopology(Nimbus.Iface nimbus, String name) {
    this.nimbus = nimbus;
    this.name = name;
  }

  public String name() {
    return name;
  }

  boolean isKilled() {
    return isKilled;
  }

  public TopologyInfo info() throws TException {
    return nimbus.getTopologyInfoByName(name);
  }

  public String id() throws TException {
    return nimbus.getTopologySummaryByName(name).get_id();
  }

  public String status() throws TException {
    return nimbus.getTopologySummaryByName(name).get_status();
  }

  public boolean isListed() throws TException {
    return !nimbus.isTopologyNameAllowed(name);
  }

  /** The stack traces that a component has reported. */
  public List<String> errorsOf(String component) throws TException {
    return info().get_errors().getOrDefault(component, List.of()).stream()
        .map(ErrorInfo::get_error)
        .toList();
  }

  /** Waits until the component has reported one error that holds all these phrases. */
  public void awaitError(String component, String... phrases) {
    eventually(
        () -> assertThat(errorsOf(component)).anySatisfy(e -> assertThat(e).contains(phrases)));
  }

  public void activate() throws TException {
    nimbus.activate(name);
  }

  public void deactivate() throws TException {
    nimbus.deactivate(name);
  }

  public void kill(int waitSecs) throws TException {
    KillOptions options = new KillOptions();
    options.set_wait_secs(waitSecs);
    nimbus.killTopologyWithOpts(name, options);
    isKilled = true;
  }
}
