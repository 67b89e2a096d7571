/**
 * Takes the place of one class of storm-client's, which comes later on every class path. It runs on
 * the thread that connects to Nimbus or to a DRPC server.
 */
package org.apache.storm.security.auth.workertoken;
