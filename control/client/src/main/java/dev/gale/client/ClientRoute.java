package dev.gale.client;

import java.io.Closeable;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import org.apache.storm.ILocalDRPC;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.utils.DRPCClient;
import org.apache.storm.utils.NimbusClient;
import org.jspecify.annotations.Nullable;

/**
 * Points one of Storm's clients at an object in this JVM. Closing Storm's own LocalOverride would
 * send the client to a real server; closing a route restores the one before it. Thread-safe.
 */
public final class ClientRoute<T> {
  /** For StormSubmitter and NimbusClient. */
  public static final ClientRoute<Nimbus.Iface> NIMBUS =
      new ClientRoute<>(NimbusClient.LocalOverride::new);

  /** For DRPCClient, and for the DRPCSpouts that are built meanwhile. */
  public static final ClientRoute<ILocalDRPC> DRPC =
      new ClientRoute<>(DRPCClient.LocalOverride::new);

  private final Consumer<@Nullable T> localOverride;
  private final Deque<T> newestFirst = new ArrayDeque<>();

  private ClientRoute(Consumer<@Nullable T> localOverride) {
    this.localOverride = localOverride;
  }

  /** Holds until the result is closed. */
  public synchronized Closeable leadTo(T target) {
    newestFirst.push(target);
    localOverride.accept(target);
    return () -> withdraw(target);
  }

  private synchronized void withdraw(T target) {
    newestFirst.remove(target);
    localOverride.accept(newestFirst.peek());
  }
}
