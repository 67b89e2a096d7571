/**
 * An interface that Storm has removed from this package, and that old jars implement. A spout's
 * executor thread calls it.
 */
package org.apache.storm.spout;
