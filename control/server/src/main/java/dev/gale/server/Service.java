package dev.gale.server;

import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.security.auth.ThriftConnectionType;

/** One of Storm's Thrift services, and the settings of its port. */
enum Service {
  NIMBUS(ThriftConnectionType.NIMBUS, Config.NIMBUS_THRIFT_PORT),
  DRPC(ThriftConnectionType.DRPC, Config.DRPC_PORT),
  DRPC_INVOCATIONS(ThriftConnectionType.DRPC_INVOCATIONS, Config.DRPC_INVOCATIONS_PORT);

  final ThriftConnectionType type;
  final String portKey;

  Service(ThriftConnectionType type, String portKey) {
    this.type = type;
    this.portKey = portKey;
  }

  String authorizerKey() {
    return this == NIMBUS ? Authorization.AUTHORIZER : "drpc.authorizer";
  }

  boolean allowsImpersonation(Map<String, Object> conf) {
    return this == NIMBUS && Authorization.allowsImpersonation(conf);
  }
}
