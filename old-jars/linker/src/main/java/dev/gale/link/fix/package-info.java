/**
 * Rewrites one class: new names, calls of shims, and bridges to old methods. Threads of the common
 * fork-join pool share a rewriter, each working on a class of its own.
 */
package dev.gale.link.fix;
