/**
 * Reads a topology's log from its workers' files, in bounded memory. Each command or web request
 * enters on its own thread, and they share nothing.
 */
package dev.gale.nimbus.logs;
