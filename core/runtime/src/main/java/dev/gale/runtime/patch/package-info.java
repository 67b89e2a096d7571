/** Changes a class of Storm's as it is first loaded. The thread that starts a worker calls it. */
package dev.gale.runtime.patch;
