/**
 * Versioned JSON records and leases in a cluster's storage. Any thread may enter, and each lease
 * that is held has a thread that renews it.
 */
package dev.gale.store;
