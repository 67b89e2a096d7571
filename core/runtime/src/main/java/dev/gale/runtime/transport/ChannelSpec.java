package dev.gale.runtime.transport;

import dev.gale.plan.Edge;
import dev.gale.plan.PlannedExecutor;

/**
 * What both ends know about the connection from one executor to another.
 *
 * @param capacity the weight that the receiver queues from all its senders together
 * @param share the part of it that this sender may always use, whatever the others do
 */
record ChannelSpec(
    PlannedExecutor from, PlannedExecutor to, Edge.Kind kind, int capacity, int share) {
  private static final int MIN_SHARE = 64;

  static ChannelSpec of(
      PlannedExecutor from, PlannedExecutor to, Edge.Kind kind, int capacity, int senders) {
    return new ChannelSpec(
        from, to, kind, capacity, Math.max(capacity / senders, Math.min(capacity, MIN_SHARE)));
  }

  boolean isInLoop() {
    return kind != Edge.Kind.FORWARD;
  }
}
