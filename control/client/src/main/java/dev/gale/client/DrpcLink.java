package dev.gale.client;

import dev.gale.bridge.ClusterException;
import dev.gale.bridge.RefusedException;
import dev.gale.bridge.client.StormClient;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.generated.AuthorizationException;
import org.apache.storm.generated.DRPCExceptionType;
import org.apache.storm.generated.DRPCExecutionException;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.DRPCClient;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;

/** The socket to one of the DRPC servers, with its failures put in words. */
record DrpcLink(DRPCClient client) implements StormClient.Functions {

  /** Tries the servers in random order, as Storm does, but each only once. */
  static DrpcLink open(Map<String, Object> clientConf) {
    List<String> hosts = ObjectReader.getStrings(clientConf.get(Config.DRPC_SERVERS));
    if (hosts.isEmpty()) {
      throw new RefusedException(
          Config.DRPC_SERVERS
              + " names no server. Set it in storm.yaml or with -c, or run 'gale cluster start'.");
    }
    Collections.shuffle(hosts);
    Map<String, Object> conf = Utils.merge(clientConf, Map.of(Config.STORM_NIMBUS_RETRY_TIMES, 0));
    int port = ObjectReader.getInt(conf.get(Config.DRPC_PORT));
    List<String> failures = new ArrayList<>();
    Exception last = null;
    for (String host : hosts) {
      try {
        return new DrpcLink(new DRPCClient(conf, host, port));
      } catch (TException | RuntimeException e) {
        failures.add("%s:%d (%s)".formatted(host, port, ServerLink.causeOf(e)));
        last = e;
      }
    }
    throw new ClusterException(
        "Cannot reach a DRPC server at %s. Check that one runs there, and %s and %s."
            .formatted(String.join(" or ", failures), Config.DRPC_SERVERS, Config.DRPC_PORT),
        last);
  }

  @Override
  public String call(String function, String argument) {
    try {
      return client.execute(function, argument);
    } catch (DRPCExecutionException e) {
      String advice =
          e.get_type() == DRPCExceptionType.SERVER_TIMEOUT
              ? " Check that an active topology serves a function of that name."
              : "";
      throw new ClusterException(
          "The call to %s failed: %s (%s).%s"
              .formatted(function, e.get_msg(), e.get_type(), advice),
          e);
    } catch (AuthorizationException e) {
      throw new RefusedException(e.get_msg(), e);
    } catch (TException e) {
      throw new ClusterException(
          "Lost the DRPC server during the call to %s: %s."
              .formatted(function, ServerLink.causeOf(e)),
          e);
    }
  }

  @Override
  public void close() {
    client.close();
  }
}
