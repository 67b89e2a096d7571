/**
 * Calls Flink's REST API and clients, and words their failures for the user. Any thread may call,
 * and waits for the answer.
 */
package dev.gale.flink.rest;
