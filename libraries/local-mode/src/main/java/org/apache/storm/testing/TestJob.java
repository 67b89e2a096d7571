package org.apache.storm.testing;

import org.apache.storm.ILocalCluster;

/** The body of a test, which {@link org.apache.storm.Testing} gives a cluster to. */
public interface TestJob {
  void run(ILocalCluster cluster) throws Exception;
}
