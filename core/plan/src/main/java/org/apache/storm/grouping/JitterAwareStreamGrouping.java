package org.apache.storm.grouping;

import java.util.List;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.task.WorkerTopologyContext;

/** Gale's bolts report no jitter, and without that Storm's grouping too is a load-aware shuffle. */
public class JitterAwareStreamGrouping implements LoadAwareCustomStreamGrouping {
  private static final long serialVersionUID = 1;

  /** It has this name in what Storm's client serializes. */
  private final LoadAwareShuffleGrouping fallback = new LoadAwareShuffleGrouping();

  @Override
  public void prepare(WorkerTopologyContext context, GlobalStreamId stream, List<Integer> tasks) {
    fallback.prepare(context, stream, tasks);
  }

  @Override
  public void refreshLoad(LoadMapping loads) {
    fallback.refreshLoad(loads);
  }

  @Override
  public List<Integer> chooseTasks(int sourceTask, List<Object> values) {
    return fallback.chooseTasks(sourceTask, values);
  }
}
