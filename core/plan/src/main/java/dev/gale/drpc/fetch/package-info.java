/** The call that Gale's DRPC server and Gale's workers have beyond Storm's. It keeps no state. */
package dev.gale.drpc.fetch;
