/**
 * A topology's jars, in the cluster's storage and as local copies. Threads of Nimbus calls, of
 * scheduled operations and of the server's timer enter it; a set of local copies has one owner at a
 * time.
 */
package dev.gale.nimbus.jars;
