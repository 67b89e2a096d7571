package dev.gale.runtime.routing;

import dev.gale.plan.PlannedExecutor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A chained bolt's executor, as the one before it sees it. */
public interface Callee {
  PlannedExecutor planned();

  /** Whether the current thread is the one that both run on. The rest is for that thread only. */
  boolean sharesThread();

  /** Whether it could take a tuple this moment, were none queued. */
  boolean isReady();

  /** Executes a tuple. The arguments are those of a receiver. It throws nothing. */
  void call(long header, List<Object> values, long root, long edge, long @Nullable [] trees);
}
