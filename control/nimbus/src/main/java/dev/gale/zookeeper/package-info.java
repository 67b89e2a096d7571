/**
 * Chooses a topology's ZooKeeper, and runs one on loopback where the operator names none. The
 * choice is made on the submitting thread; a daemon thread starts the server, which has threads of
 * its own.
 */
package dev.gale.zookeeper;
