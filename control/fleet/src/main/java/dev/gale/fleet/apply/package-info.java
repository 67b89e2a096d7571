/**
 * Makes a cluster run what a file lists. The command's thread plans, and a pool's threads change
 * one topology each.
 */
package dev.gale.fleet.apply;
