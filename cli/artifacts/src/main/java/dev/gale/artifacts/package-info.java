/** Fetches the Maven artifacts that {@code --artifacts} names. The command's thread calls it. */
package dev.gale.artifacts;
