/**
 * Matches DRPC calls with the topologies that answer them, with no network of its own. Callers'
 * threads block in it, while spouts' and bolts' threads, or the server's connection threads, fetch
 * requests and deliver results.
 */
package dev.gale.drpc;
