/**
 * Storm's Nimbus API in front of a Flink cluster. It keeps no state that Flink and the storage do
 * not have. The user's main thread, the server's connection threads and timer, and the web server's
 * threads enter it side by side.
 */
package dev.gale.nimbus;
