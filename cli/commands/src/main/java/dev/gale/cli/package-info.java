/** The {@code gale} command's entry point and its table of commands. It runs on the main thread. */
package dev.gale.cli;
