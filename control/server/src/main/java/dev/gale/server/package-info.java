/**
 * The ports for Nimbus's Thrift protocol, DRPC and the web UI, with their authentication and
 * limits. Each Thrift port has an accepting thread and a thread per connection, DRPC's HTTP port
 * has a pool, and one timer thread adopts unfinished kills and rebalances.
 */
package dev.gale.server;
