package com.acme;

import java.time.Duration;
import java.util.List;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.TaskManagerOptions;

/** What the tests' servers share. */
final class Loopback {
  static final String HOST = "127.0.0.1";
  static final Duration DEADLINE = Duration.ofSeconds(Long.getLong("deadline.secs", 180));

  private Loopback() {}

  static Configuration flinkOptions() {
    Configuration options = new Configuration().set(RestOptions.BIND_PORT, "0");
    List.of(
            JobManagerOptions.BIND_HOST,
            RestOptions.BIND_ADDRESS,
            TaskManagerOptions.HOST,
            TaskManagerOptions.BIND_HOST)
        .forEach(address -> options.set(address, HOST));
    return options;
  }
}
