/**
 * Finds the code that a topology may run, and what that code would miss on Gale. It serves {@code
 * gale check} and the linker's warnings, on the command's thread.
 */
package dev.gale.link.check;
