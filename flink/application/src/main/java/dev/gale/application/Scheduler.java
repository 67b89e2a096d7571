package dev.gale.application;

import dev.gale.flink.control.Launch;
import dev.gale.flink.storage.FlinkStorage;
import java.util.Map;
import java.util.Set;

/** A system that hands out containers. A call that fails throws a ClusterException. */
public interface Scheduler extends AutoCloseable {

  /** Clients and containers all reach it. */
  FlinkStorage storage();

  ClientOptions clientOptions();

  /** Throws for Flink options that it will not run with. Asked before anything stops or starts. */
  default void check(Map<String, String> flinkOptions) {}

  /** The ids of the launches whose applications have not ended, whoever submitted them. */
  Set<String> liveLaunches();

  /** The application of a launch, which need not have been submitted yet. */
  Application applicationOf(Launch launch);

  @Override
  void close();
}
