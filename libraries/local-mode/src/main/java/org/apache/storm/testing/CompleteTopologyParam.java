package org.apache.storm.testing;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.Testing;
import org.jspecify.annotations.Nullable;

/** The options of {@code Testing.completeTopology}. Setting null brings back the default. */
public class CompleteTopologyParam {
  private MockedSources sources = new MockedSources();
  private Map<String, Object> conf = new Config();
  private @Nullable String name;
  private @Nullable Boolean cleansUp;
  private @Nullable Integer timeoutMillis;

  public MockedSources getMockedSources() {
    return sources;
  }

  public void setMockedSources(@Nullable MockedSources sources) {
    this.sources = requireNonNullElseGet(sources, MockedSources::new);
  }

  public Map<String, Object> getStormConf() {
    return conf;
  }

  public void setStormConf(@Nullable Map<String, Object> conf) {
    this.conf = requireNonNullElseGet(conf, Config::new);
  }

  public @Nullable String getTopologyName() {
    return name;
  }

  public void setTopologyName(@Nullable String name) {
    this.name = name;
  }

  public boolean getCleanupState() {
    return requireNonNullElse(cleansUp, true);
  }

  public void setCleanupState(@Nullable Boolean cleansUp) {
    this.cleansUp = cleansUp;
  }

  public Integer getTimeoutMs() {
    return requireNonNullElse(timeoutMillis, Testing.TEST_TIMEOUT_MS);
  }

  public void setTimeoutMs(@Nullable Integer timeoutMillis) {
    this.timeoutMillis = timeoutMillis;
  }
}
