/**
 * The Flink options and files that give each worker a TaskManager of its own. It runs on the thread
 * that deploys.
 */
package dev.gale.application.container;
