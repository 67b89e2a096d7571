/**
 * Hides a topology's secrets in its config, errors and logs. Executors' threads and those that
 * serve clients enter it.
 */
package dev.gale.secrets;
