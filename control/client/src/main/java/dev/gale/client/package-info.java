/**
 * The Storm side of the gale command: it points Storm's clients at a Nimbus, and carries out the
 * topology, blob and DRPC commands. The command's thread, the threads of the user's main and the
 * shutdown hook enter it; progress lines come from a daemon thread.
 */
package dev.gale.client;
