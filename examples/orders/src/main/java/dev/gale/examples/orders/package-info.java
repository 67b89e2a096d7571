/** Topologies that add up orders by product. Each task runs on its executor's thread alone. */
package dev.gale.examples.orders;
