/**
 * Plans and makes the move of topologies between Storm and Gale. A pool's threads move one topology
 * each.
 */
package dev.gale.fleet.migrate;
