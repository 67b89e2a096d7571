/**
 * Turns a deployment into a Flink job, and reaches that job from outside. The thread that submits
 * builds the job, any of Nimbus's threads may ask it, and a timer watches for its end.
 */
package dev.gale.flink.job;
