package dev.gale.runtime.drpc;

import dev.gale.bridge.PrivateField;
import dev.gale.runtime.sync.WakeUpSignal;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import org.apache.storm.drpc.DRPCInvocationsClient;
import org.apache.storm.drpc.DRPCSpout;
import org.apache.storm.thrift.TException;
import org.apache.storm.trident.spout.RichSpoutBatchTriggerer;

/**
 * Takes the place of a DRPCSpout's list of clients, and turns each that the spout adds into a
 * {@link WaitingClient}. All of the spout's own code still runs.
 */
public final class SpoutClients extends CopyOnWriteArrayList<DRPCInvocationsClient> {
  private final transient Fetcher.Spout spout;

  private SpoutClients(Fetcher.Spout spout) {
    this.spout = spout;
  }

  /** Call before {@code component} opens. It leaves any other spout alone. */
  public static void installIn(
      Object component, Map<String, Object> conf, WakeUpSignal wakeUp, BooleanSupplier isLive) {
    Object inner =
        component instanceof RichSpoutBatchTriggerer
            ? PrivateField.TRIGGERED_SPOUT.get(component)
            : component;
    if (inner instanceof DRPCSpout drpc) {
      PrivateField.DRPC_CLIENTS.set(
          drpc, new SpoutClients(new Fetcher.Spout(conf, wakeUp, isLive)));
    }
  }

  @Override
  public boolean add(DRPCInvocationsClient storms) {
    try {
      WaitingClient client = new WaitingClient(spout, storms.getHost(), storms.getPort());
      storms.close();
      return super.add(client);
    } catch (TException | RuntimeException serverHasJustGone) {
      return super.add(storms); // The spout knows how to reconnect that.
    }
  }
}
