/**
 * The operators that host a worker in a slot and carry its frames. They run on Flink's task
 * threads, which the worker's threads reach through queues and mailboxes.
 */
package dev.gale.flink.task;
