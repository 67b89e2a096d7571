/**
 * Finds a topology's executors and max pending by trying them: it measures, works out a step, takes
 * it, and measures again. It runs on the caller's thread, and has the topology and the time from a
 * {@link dev.gale.profile.tune.Tunable}.
 */
package dev.gale.profile.tune;
