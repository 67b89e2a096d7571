/**
 * Gale's own requests, such as savepoints and profiles, which travel inside one of Storm's Nimbus
 * calls. A command's or web request's thread sends them, and the thread of the Nimbus call answers.
 */
package dev.gale.nimbus.calls;
