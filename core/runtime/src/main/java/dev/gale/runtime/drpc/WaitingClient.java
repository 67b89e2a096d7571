package dev.gale.runtime.drpc;

import java.util.concurrent.TimeUnit;
import org.apache.storm.drpc.DRPCInvocationsClient;
import org.apache.storm.generated.DRPCRequest;
import org.apache.storm.thrift.TException;
import org.apache.storm.thrift.transport.TTransportException;
import org.jspecify.annotations.Nullable;

/**
 * Answers the spout from a {@link Fetcher}. While there is none, as with Storm's own server, it
 * polls, and so meets each error just as Storm's client does.
 */
final class WaitingClient extends DRPCInvocationsClient {
  private static final long RETRY_NANOS = TimeUnit.MINUTES.toNanos(1);

  private final Fetcher.Spout spout;
  private volatile @Nullable Fetcher fetcher;

  WaitingClient(Fetcher.Spout spout, String host, int port) throws TTransportException {
    super(spout.conf(), host, port);
    this.spout = spout;
  }

  @Override
  public DRPCRequest fetchRequest(String function) throws TException {
    Fetcher current = fetcher;
    if (current == null || current.hasBeenOverFor(RETRY_NANOS)) {
      current = Fetcher.start(spout, getHost(), getPort(), function);
      fetcher = current;
    }
    DRPCRequest request = current.next(function);
    return request != null ? request : super.fetchRequest(function);
  }

  /** A reconnect begins with this too. */
  @Override
  public synchronized void close() {
    Fetcher current = fetcher;
    fetcher = null;
    if (current != null) {
      current.stop();
    }
    super.close();
  }
}
