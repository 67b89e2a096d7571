/**
 * {@code gale compare}: decides which components may run, has processes record and replay a sample,
 * and judges their differences. The command's thread calls it, and it runs none of the user's code.
 */
package dev.gale.compare;
