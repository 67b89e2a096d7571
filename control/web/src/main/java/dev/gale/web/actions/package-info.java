/**
 * The dashboard's actions that take a while: submits, savepoints and profiles. Jetty's threads
 * start and list them, and each runs on a thread of its own, so it outlives the page that asked.
 */
package dev.gale.web.actions;
