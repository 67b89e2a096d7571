/**
 * Describes a topology's plan, guarantees and migration risks without running its code. It runs on
 * the command's thread.
 */
package dev.gale.explain;
