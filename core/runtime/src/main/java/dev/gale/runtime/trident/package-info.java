/** Makes Trident's grouping cheaper. A map of groups belongs to its executor's thread. */
package dev.gale.runtime.trident;
