/**
 * Describes running topologies in Storm's Thrift types. It runs on the thread of the Nimbus call or
 * web request, and shares no mutable state.
 */
package dev.gale.nimbus.views;
