/**
 * Tracks tuple trees, in place of Storm's ackers. Nothing here locks: each object belongs to one
 * executor, whose thread or lock guards it.
 */
package dev.gale.runtime.acking;
