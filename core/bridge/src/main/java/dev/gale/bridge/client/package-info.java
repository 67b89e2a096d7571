/**
 * The Storm side as the {@code gale} command sees it. The command's thread calls it, and the user's
 * main and the thread that shuts down reach a session too.
 */
package dev.gale.bridge.client;
