/** One class for each command, and the options that they share. They run on the main thread. */
package dev.gale.cli.command;
