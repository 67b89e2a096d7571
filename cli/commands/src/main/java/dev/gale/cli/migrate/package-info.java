/**
 * Checks, links and explains a user's jars without starting a topology. It runs on the main thread,
 * apart from what the user's main submits.
 */
package dev.gale.cli.migrate;
