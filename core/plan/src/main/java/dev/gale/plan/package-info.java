/**
 * Derives from a submission where each task runs, how tuples flow and what state is kept. Nimbus's
 * calls and each starting worker compute a plan, which any thread may then read.
 */
package dev.gale.plan;
