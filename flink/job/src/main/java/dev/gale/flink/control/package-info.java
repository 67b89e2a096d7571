/**
 * What clients, a job's coordinator and its tasks share: the launch, messages and vertex names.
 * These values pass between any threads.
 */
package dev.gale.flink.control;
