/**
 * Calls into Flink's internal packages, for code that otherwise needs none. It keeps no state, so
 * any thread may enter.
 */
package dev.gale.flink.internal;
