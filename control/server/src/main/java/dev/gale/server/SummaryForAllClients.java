package dev.gale.server;

import java.util.List;
import org.apache.storm.generated.ClusterSummary;
import org.apache.storm.generated.NimbusSummary;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.thrift.TException;
import org.apache.storm.thrift.protocol.TField;
import org.apache.storm.thrift.protocol.TProtocol;
import org.apache.storm.thrift.protocol.TProtocolDecorator;
import org.apache.storm.thrift.protocol.TStruct;
import org.apache.storm.thrift.protocol.TType;

/**
 * A cluster summary with the field that Storm 0.x insists on and later clients skip. Without it a
 * 0.x client fails before it submits, and never reads why it is refused.
 */
final class SummaryForAllClients extends ClusterSummary {
  private static final TField UPTIME = new TField("nimbus_uptime_secs", TType.I32, (short) 2);

  SummaryForAllClients(List<TopologySummary> topologies, NimbusSummary leader) {
    super(List.of(), topologies, List.of(leader));
  }

  @Override
  public void write(TProtocol out) throws TException {
    super.write(
        new TProtocolDecorator(out) {
          private boolean isOutermost = true;

          @Override
          public void writeStructBegin(TStruct struct) throws TException {
            super.writeStructBegin(struct);
            if (isOutermost) {
              isOutermost = false;
              writeFieldBegin(UPTIME);
              writeI32(get_nimbuses().get(0).get_uptime_secs());
              writeFieldEnd();
            }
          }
        });
  }
}
