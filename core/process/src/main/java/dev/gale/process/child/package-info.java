/**
 * A worker's JVM: its main, and the host that passes the runtime's calls to the TaskManager. The
 * main thread reads the socket, a second thread takes the commands that may wait, and executors'
 * threads send.
 */
package dev.gale.process.child;
