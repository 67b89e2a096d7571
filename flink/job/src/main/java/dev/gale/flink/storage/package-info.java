/** Gale's storage on Flink's file systems. Any thread may enter. */
package dev.gale.flink.storage;
