/**
 * Checks that both sides make on what comes from outside: archives, web requests and secrets in
 * text. It keeps no state, so any thread may enter.
 */
package dev.gale.guard;
