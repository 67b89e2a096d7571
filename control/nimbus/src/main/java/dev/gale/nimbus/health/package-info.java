/**
 * Gives each topology its one verdict, within seconds whatever Flink does. Any thread may ask;
 * calls that can hang run on daemon threads of their own.
 */
package dev.gale.nimbus.health;
