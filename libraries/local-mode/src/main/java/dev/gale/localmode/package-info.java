/**
 * What runs behind {@code LocalCluster} and {@code Testing}: the services, and the tracking of
 * tuples in flight. The user's threads call it, and executor threads report tuples through a task
 * hook.
 */
package dev.gale.localmode;
