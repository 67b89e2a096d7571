package org.apache.hadoop.acme;

/** In a package that Flink's own class loaders never take from a job's jar. */
public final class HadoopNamed {}
