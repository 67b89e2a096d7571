/**
 * Reads and checks the layers of a topology's config, and knows Storm's and Gale's keys. It starts
 * no thread, and runs on those of commands, Nimbus's calls and starting workers.
 */
package dev.gale.config;
