package dev.gale.runtime.executor;

import org.apache.storm.task.TopologyContext;

/**
 * One spout or bolt object.
 *
 * @param offset its place among its executor's tasks
 */
record Task(int id, int offset, Object component, TopologyContext context) {}
