package dev.gale.bench.process;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/** Loopback ports for servers that bind them much later, such as Storm's workers. */
public final class Ports {
  /** Below those that Linux gives to outgoing connections, and that {@code --port=0} takes. */
  private static final AtomicInteger NEXT =
      new AtomicInteger(ThreadLocalRandom.current().nextInt(10_000, 19_000));

  private Ports() {}

  /** Never the same twice. */
  public static int free() throws IOException {
    while (true) {
      try (ServerSocket socket =
          new ServerSocket(NEXT.getAndIncrement(), 1, InetAddress.getLoopbackAddress())) {
        return socket.getLocalPort();
      } catch (BindException taken) {
        // The next may be free.
      }
    }
  }
}
