package dev.gale.nimbus;

import dev.gale.bridge.ClassPath;
import dev.gale.bridge.Cluster;
import dev.gale.bridge.Session;
import dev.gale.config.OperatorConfig;
import dev.gale.config.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.apache.storm.StormSubmitter;
import org.apache.storm.generated.AlreadyAliveException;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.utils.NimbusClient;
import org.slf4j.LoggerFactory;

/** Stands in for Storm's launcher and its Nimbus while a user's {@code main} runs. */
public final class NimbusSession implements Session {
  private static final Duration WAIT_FOR_ACKS = Duration.ofSeconds(2);

  /** Registered as a service. */
  public static final class Opener implements Session.Factory {
    @Override
    public Session open(Cluster cluster, ClassPath classPath, ConfigSources sources, Path scratch) {
      OperatorConfig config =
          OperatorConfig.read(sources, LoggerFactory.getLogger("dev.gale.console")::warn);
      try {
        config.publishToStorm(scratch);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      System.setProperty("storm.jar", classPath.user().get(0));
      return new NimbusSession(
          new GaleNimbus(cluster, classPath, config.clusterConf(), config.overrides().values()));
    }
  }

  private final GaleNimbus nimbus;

  @SuppressWarnings("CheckReturnValue") // The constructor is the switch.
  private NimbusSession(GaleNimbus nimbus) {
    this.nimbus = nimbus;
    // Never switched off: a thread that main left behind would go looking for a real Nimbus.
    new NimbusClient.LocalOverride(nimbus);
  }

  @Override
  public Tally tally() {
    return nimbus.tally();
  }

  @Override
  public void awaitNoTopologies() throws InterruptedException {
    nimbus.awaitNoTopologies();
  }

  @Override
  public Optional<String> explain(Throwable error) {
    if (error instanceof InvalidTopologyException invalid) {
      return Optional.of(invalid.get_msg());
    }
    if (error instanceof AlreadyAliveException alive) {
      return Optional.of("Topology " + alive.get_msg() + ". Give each topology its own name.");
    }
    if (thrownBy(UnsupportedCalls.class, error)
        || (thrownBy(StormSubmitter.class, error) && error.getCause() == null)) {
      return Optional.ofNullable(error.getMessage());
    }
    return Settings.explainSubmitterCheck(error);
  }

  @Override
  public void close() {
    nimbus.closeAfter(WAIT_FOR_ACKS);
  }

  private static boolean thrownBy(Class<?> type, Throwable error) {
    StackTraceElement[] stack = error.getStackTrace();
    return stack.length > 0 && stack[0].getClassName().equals(type.getName());
  }
}
