/**
 * Turns Storm streams into side outputs of rows. An executor thread fills the output queue, and
 * Flink's task thread empties it.
 */
package dev.gale.datastream.output;
