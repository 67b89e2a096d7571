/**
 * The files of workers' logs: their names, their layout, where they lie, and what may be asked of
 * them. Any thread may enter.
 */
package dev.gale.bridge.logs;
