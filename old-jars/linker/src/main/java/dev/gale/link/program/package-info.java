/**
 * A topology's jars as they will be once linked: the Storm they were built for, their rewritten
 * classes, and the copies that hold those. The command's thread calls it, and it reads classes on
 * the common fork-join pool.
 */
package dev.gale.link.program;
