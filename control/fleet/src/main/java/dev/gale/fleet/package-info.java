/**
 * What the commands for many topologies share. They start on the command's thread, and work on each
 * topology in a thread of a pool.
 */
package dev.gale.fleet;
