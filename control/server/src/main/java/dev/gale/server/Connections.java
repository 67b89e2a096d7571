package dev.gale.server;

import java.io.IOException;
import java.net.Socket;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.slf4j.LoggerFactory;

/**
 * Bounds one port's connections, and the bytes that their calls hold. Room is made by dropping the
 * client that has kept the server waiting longest, so idle and stalled ones lock no one out.
 * Thread-safe.
 */
final class Connections {
  static final int MAX = Integer.getInteger("gale.max.connections", 4096);
  static final long MIN_BUDGET_BYTES = 128 << 20;

  private final long budgetBytes;
  private final Map<Socket, Long> bytesHeld = new HashMap<>();

  /** Those for which no call is being worked on, in the order in which they became so. */
  private final Set<Socket> waitedFor = new LinkedHashSet<>();

  private long totalBytes;

  Connections(int maxCallBytes) {
    budgetBytes = Math.max(MIN_BUDGET_BYTES, 2L * maxCallBytes);
  }

  /** False if the port is full and every other connection has a call in progress. */
  synchronized boolean admit(Socket client) {
    if (bytesHeld.size() >= MAX && !dropOne(other -> true)) {
      return false;
    }
    bytesHeld.put(client, 0L);
    waitedFor.add(client);
    return true;
  }

  /** False if the calls that are being worked on leave no room. */
  synchronized boolean reserve(Socket client, long bytes) {
    while (totalBytes + bytes > budgetBytes) {
      if (!dropOne(other -> !other.equals(client) && bytesHeld.getOrDefault(other, 0L) > 0)) {
        return false;
      }
    }
    if (bytesHeld.computeIfPresent(client, (unused, held) -> held + bytes) == null) {
      return false;
    }
    totalBytes += bytes;
    return true;
  }

  synchronized void release(Socket client) {
    Long held = bytesHeld.replace(client, 0L);
    totalBytes -= held == null ? 0 : held;
  }

  synchronized void workFor(Socket client) {
    waitedFor.remove(client);
  }

  synchronized void waitFor(Socket client) {
    waitedFor.remove(client);
    if (bytesHeld.containsKey(client)) {
      waitedFor.add(client);
    }
  }

  synchronized void remove(Socket client) {
    release(client);
    bytesHeld.remove(client);
    waitedFor.remove(client);
  }

  synchronized List<Socket> all() {
    return List.copyOf(bytesHeld.keySet());
  }

  private boolean dropOne(Predicate<Socket> helps) {
    Optional<Socket> longest = waitedFor.stream().filter(helps).findFirst();
    longest.ifPresent(this::drop);
    return longest.isPresent();
  }

  private void drop(Socket client) {
    remove(client);
    try (client) {
      client.setSoLinger(
          true, 0); // Or TLS would block sending close_notify to a client that does not read.
    } catch (IOException e) {
      LoggerFactory.getLogger(Connections.class).debug("Cannot close {}", client, e);
    }
  }
}
