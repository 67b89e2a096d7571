/**
 * Rates, Kafka lag and Prometheus metrics of running topologies. Jetty's threads ask for them;
 * pools of daemon threads query Flink and Kafka, and cache the answers.
 */
package dev.gale.web.live;
