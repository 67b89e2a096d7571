package dev.gale.bench.engine.storm;

import java.lang.reflect.Field;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;

/**
 * A Java agent that keeps a Storm process on loopback, and ends it if the harness is killed.
 *
 * <p>Whoever reaches Nimbus can run code, and Storm's Thrift servers, Netty server and port probes
 * all bind the wildcard address, with no setting for another. The agent replaces the JDK's cached
 * wildcard address with loopback, which leaves Storm's own transports as they are.
 */
public final class ConfinementAgent {
  private ConfinementAgent() {}

  /** The flags that confine a JVM started by this one. */
  public static List<String> javaOptions(Path agentJar) {
    return List.of(
        "-Djava.net.preferIPv4Stack=true",
        "--add-opens=java.base/java.net=ALL-UNNAMED",
        "-javaagent:" + agentJar + "=" + ProcessHandle.current().pid());
  }

  /** Throwing here stops the JVM before Storm's code runs. */
  public static void premain(String harnessPid) throws ReflectiveOperationException {
    replaceWildcardWithLoopback();
    if (!new InetSocketAddress(0).getAddress().isLoopbackAddress()) {
      throw new IllegalStateException("Cannot keep Storm on loopback on Java " + Runtime.version());
    }
    var unused =
        ProcessHandle.of(Long.parseLong(harnessPid))
            .orElseThrow()
            .onExit()
            .thenRun(() -> Runtime.getRuntime().halt(1));
  }

  private static void replaceWildcardWithLoopback() throws ReflectiveOperationException {
    Field providerField = InetAddress.class.getDeclaredField("impl");
    providerField.setAccessible(true);
    Object provider = providerField.get(null);
    Field wildcard = provider.getClass().getDeclaredField("anyLocalAddress");
    wildcard.setAccessible(true);
    wildcard.set(provider, InetAddress.getLoopbackAddress());
  }
}
