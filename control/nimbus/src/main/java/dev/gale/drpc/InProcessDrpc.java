package dev.gale.drpc;

import java.util.Map;
import org.apache.storm.ILocalDRPC;
import org.apache.storm.utils.ServiceRegistry;

/** A DRPC service with no port, which tasks in this JVM find through Storm's registry. */
public class InProcessDrpc extends DrpcService implements ILocalDRPC {
  private final String serviceId;

  public InProcessDrpc(Map<String, Object> conf) {
    super(conf, null);
    serviceId = ServiceRegistry.registerService(this);
  }

  @Override
  public String getServiceId() {
    return serviceId;
  }

  @Override
  public synchronized void close() {
    ServiceRegistry.unregisterService(serviceId);
    super.close();
  }

  @Override
  @SuppressWarnings("deprecation") // Storm's interface demands it.
  public void shutdown() {
    close();
  }
}
