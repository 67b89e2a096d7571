/**
 * Reads and changes the Java-serialized spouts and bolts of any Storm as plain data, so that none
 * of the user's code runs. It keeps no state, and runs on its caller's thread.
 */
package dev.gale.serialized;
