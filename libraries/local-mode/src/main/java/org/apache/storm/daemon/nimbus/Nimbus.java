package org.apache.storm.daemon.nimbus;

import dev.gale.localmode.ForwardingNimbus;
import org.apache.storm.generated.Nimbus.Iface;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.SubmitOptions;
import org.apache.storm.thrift.TException;

/** Stands in for storm-server's class of this name, with the calls that it serves over Thrift. */
public class Nimbus extends ForwardingNimbus {
  private final Iface gale;

  public Nimbus(Iface gale) {
    this.gale = gale;
  }

  @Override
  protected Iface getNimbus() {
    return gale;
  }

  @Override
  public void submitTopology(String name, String jar, String jsonConf, StormTopology topology)
      throws TException {
    gale.submitTopology(name, jar, jsonConf, topology);
  }

  @Override
  public void submitTopologyWithOpts(
      String name, String jar, String jsonConf, StormTopology topology, SubmitOptions options)
      throws TException {
    gale.submitTopologyWithOpts(name, jar, jsonConf, topology, options);
  }
}
