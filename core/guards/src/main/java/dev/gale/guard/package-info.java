/**
 * Checks that both sides make on what comes from outside: archives, web requests and secrets in
 * text. Any thread may enter.
 */
package dev.gale.guard;
