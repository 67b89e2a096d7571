/**
 * Stand-ins for the methods that old jars call, and bridges to those that they implement. The
 * linker reads the annotations here. The code runs on whichever thread runs the user's rewritten
 * class.
 */
package dev.gale.legacy;
