package dev.gale.nimbus.health;

import dev.gale.bridge.cluster.JobSnapshot;
import dev.gale.control.Control;
import dev.gale.control.WorkerCondition;
import java.util.List;

/**
 * All that a verdict rests on.
 *
 * @param workers how many the topology should have
 * @param conditions the last that each worker has reported
 * @param flowOrder the components, each after those that feed it
 */
record Evidence(
    JobSnapshot job,
    Control control,
    boolean isRebalancing,
    int workers,
    List<WorkerCondition> conditions,
    List<String> flowOrder) {}
