package dev.gale.runtime.routing;

import dev.gale.runtime.transport.Link;
import dev.gale.runtime.transport.Outbox;
import dev.gale.runtime.transport.TaskIds;
import dev.gale.runtime.transport.TupleHeader;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One task that a stream of one executor can go to. Use it under the outbox's lock. */
public sealed class Target implements TaskIds.Destination permits ChainedTarget {
  final int task;

  /** Shared by every emit that goes to this task alone, so that choosing it allocates nothing. */
  final Target[] alone = {this};

  private final Outbox outbox;
  private final int executor;
  private final long header;
  private @Nullable Link link;

  Target(int task, Outbox outbox, int executor, long header) {
    this.task = task;
    this.outbox = outbox;
    this.executor = executor;
    this.header = header;
  }

  @Override
  public final int task() {
    return task;
  }

  /** Sends one copy of a tuple. The last three arguments name its trees, as for a receiver. */
  public void send(
      int sourceOffset, List<Object> values, long root, long edge, long @Nullable [] trees) {
    link().send(headerFrom(sourceOffset), values, root, edge, trees);
  }

  /** Follows {@link #send}, outside the lock. */
  public void callIfChained(List<Object> values) {}

  final long headerFrom(int sourceOffset) {
    return header | TupleHeader.of(0, sourceOffset, 0);
  }

  void forgetLink() {
    link = null;
  }

  double load() {
    return Math.min(1, link().load());
  }

  final Link link() {
    if (link == null) {
      link = outbox.linkTo(executor);
    }
    return link;
  }
}
