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
 * Leads one of Storm's clients to an object in this JVM. Storm's own switch turns off when it is
 * closed, and would send the client looking for a real server; here the route before it holds
 * again. Thread-safe.
 */
public final class ClientRoute<T> {
  /** For StormSubmitter and NimbusClient. */
  public static final ClientRoute<Nimbus.Iface> NIMBUS =
      new ClientRoute<>(NimbusClient.LocalOverride::new);

  /** For DRPCClient, and for the DRPCSpouts that are built meanwhile. */
  public static final ClientRoute<ILocalDRPC> DRPC =
      new ClientRoute<>(DRPCClient.LocalOverride::new);

  private final Consumer<@Nullable T> stormsSwitch;
  private final Deque<T> newestFirst = new ArrayDeque<>();

  private ClientRoute(Consumer<@Nullable T> stormsSwitch) {
    this.stormsSwitch = stormsSwitch;
  }

  /** Holds until the result is closed. */
  public synchronized Closeable leadTo(T target) {
    newestFirst.push(target);
    stormsSwitch.accept(target);
    return () -> withdraw(target);
  }

  private synchronized void withdraw(T target) {
    newestFirst.remove(target);
    stormsSwitch.accept(newestFirst.peek());
  }
}
