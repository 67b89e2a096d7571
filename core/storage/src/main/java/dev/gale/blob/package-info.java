/**
 * Storm's blob store on a cluster's storage. Nimbus's calls enter it side by side, and workers'
 * threads read from it.
 */
package dev.gale.blob;
