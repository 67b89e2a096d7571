package dev.gale.runtime.routing;

import dev.gale.runtime.transport.Outbox;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A task that runs on its sender's thread. A tuple is noted under the lock and executed after it,
 * so that no user code runs under the lock. Tuples that cannot be, such as another thread's, are
 * queued.
 */
final class ChainedTarget extends Target {
  private final Callee callee;
  private boolean isDue;
  private long dueHeader;
  private long dueRoot;
  private long dueEdge;
  private long @Nullable [] dueTrees;

  ChainedTarget(int task, Outbox outbox, long header, Callee callee) {
    super(task, outbox, callee.planned().index(), header);
    this.callee = callee;
  }

  @Override
  public void send(
      int sourceOffset, List<Object> values, long root, long edge, long @Nullable [] trees) {
    if (callee.sharesThread()) {
      isDue = callee.isReady() && link().mayBeBypassed();
      if (isDue) {
        dueHeader = headerFrom(sourceOffset);
        dueRoot = root;
        dueEdge = edge;
        dueTrees = trees;
        return;
      }
    }
    super.send(sourceOffset, values, root, edge, trees);
  }

  @Override
  public void callIfChained(List<Object> values) {
    if (callee.sharesThread() && isDue) {
      callee.call(dueHeader, values, dueRoot, dueEdge, dueTrees);
    }
  }
}
