package dev.gale.server;

import dev.gale.bridge.RefusedException;
import dev.gale.bridge.cluster.Machine;
import dev.gale.config.GaleKeys;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;

/**
 * Where a server listens.
 *
 * @param name what clients are told to connect to
 */
record ServerHost(InetAddress address, String name) {
  static final ServerHost LOOPBACK = of(Map.of());

  static ServerHost of(Map<String, Object> conf) {
    return of(conf, GaleKeys.SERVER_HOST);
  }

  static ServerHost of(Map<String, Object> conf, String key) {
    String host = ObjectReader.getString(conf.get(key), "127.0.0.1");
    InetAddress address;
    try {
      address = InetAddress.getByName(host);
    } catch (UnknownHostException e) {
      throw new RefusedException(key + " is '" + host + "', which is not a known host.", e);
    }
    return new ServerHost(address, publicName(conf, host, address));
  }

  static int portIn(Map<String, Object> conf, String key, int otherwise) {
    Object port = conf.get(key);
    if (port != null && !(port instanceof Integer)) {
      throw new RefusedException(key + " must be a port number, or -1 for none.");
    }
    return port == null ? otherwise : (Integer) port;
  }

  private static String publicName(Map<String, Object> conf, String host, InetAddress address) {
    if (address.isLoopbackAddress()) {
      return host;
    }
    Object name = System.getProperty(Machine.NAME_PROPERTY);
    if ((name == null ? conf.get(Config.STORM_LOCAL_HOSTNAME) : name) instanceof String named) {
      return named;
    }
    try {
      return address.isAnyLocalAddress() ? Utils.localHostname() : host;
    } catch (UnknownHostException e) {
      throw new RefusedException(
          "This machine has no name to give to clients. Set " + Config.STORM_LOCAL_HOSTNAME + ".",
          e);
    }
  }

  /** As {@code host:port}. */
  String withPort(int port) {
    return (name.contains(":") ? "[" + name + "]" : name) + ":" + port;
  }

  Listener listen(Transport transport) {
    try {
      return new Listener(transport, transport.bind(address));
    } catch (IOException e) {
      throw cannotListen(transport.portKey(), transport.port(), e);
    }
  }

  RefusedException cannotListen(String portKey, int port, Exception cause) {
    return new RefusedException(
        "Cannot listen on %s port %d: %s. Stop what runs there, or change %s."
            .formatted(address.getHostAddress(), port, cause.getMessage(), portKey),
        cause);
  }
}
