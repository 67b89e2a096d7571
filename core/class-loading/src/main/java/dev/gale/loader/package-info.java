/**
 * Loads a topology's classes out of Flink's sight, and keeps them from ending a JVM that others
 * share. Any thread that runs user code enters it.
 */
package dev.gale.loader;
