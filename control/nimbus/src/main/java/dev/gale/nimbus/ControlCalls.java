package dev.gale.nimbus;

import dev.gale.bridge.RefusedException;
import dev.gale.control.Control;
import dev.gale.nimbus.lifecycle.Submitter;
import dev.gale.nimbus.topologies.RunningTopology;
import dev.gale.nimbus.topologies.Topologies;
import dev.gale.nimbus.views.LogConfigs;
import java.util.Objects;
import org.apache.storm.Config;
import org.apache.storm.generated.AuthorizationException;
import org.apache.storm.generated.Credentials;
import org.apache.storm.generated.LogConfig;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.utils.WrappedAuthorizationException;
import org.jspecify.annotations.Nullable;

/** The Nimbus calls that change a topology's {@link Control} state and leave its job running. */
public interface ControlCalls extends Nimbus.Iface {

  Topologies topologies();

  @Override
  default void activate(String name) throws NotAliveException {
    topologies().setActive(topologies().byName(name).id(), true);
  }

  @Override
  default void deactivate(String name) throws NotAliveException {
    topologies().setActive(topologies().byName(name).id(), false);
  }

  @Override
  default void uploadNewCredentials(String name, @Nullable Credentials credentials)
      throws NotAliveException, AuthorizationException {
    RunningTopology topology = topologies().byName(name);
    String expected = credentials == null ? null : credentials.get_topoOwner();
    Object owner = topology.submission().conf().get(Config.TOPOLOGY_SUBMITTER_USER);
    if (expected != null && !expected.equals(owner)) {
      throw new WrappedAuthorizationException(name + " belongs to " + owner + ", not " + expected);
    }
    topologies()
        .change(
            topology.id(), control -> control.withCredentials(Submitter.entriesOf(credentials)));
  }

  @Override
  default void debug(String name, @Nullable String component, boolean enable, double percent)
      throws NotAliveException {
    String scope = Objects.requireNonNullElse(component, Control.ALL_COMPONENTS);
    double sampled = enable && percent > 0 ? Math.min(percent, 100) : 0;
    topologies()
        .change(
            topologies().byName(name).id(), control -> control.withEventPercent(scope, sampled));
  }

  @Override
  default void setLogConfig(String id, LogConfig config) {
    long now = System.currentTimeMillis();
    try {
      topologies()
          .change(
              id,
              control -> control.withLogLevels(LogConfigs.apply(config, control.logLevels(), now)));
    } catch (NotAliveException e) {
      throw new RefusedException(e.get_msg(), e); // Thrift declares no exception for this call.
    }
  }
}
