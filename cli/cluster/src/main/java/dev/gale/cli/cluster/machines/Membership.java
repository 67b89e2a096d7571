package dev.gale.cli.cluster.machines;

import dev.gale.bridge.RefusedException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * This machine's place among several. The plan stores these fields.
 *
 * @param host the name or address by which the others reach it
 * @param masters those that run a JobManager and a server
 * @param ownZooKeepers those on which Gale runs ZooKeeper; none if it uses the operator's
 */
public record Membership(String host, List<String> masters, List<String> ownZooKeepers) {
  private static final String ZOOKEEPERS = "gale.zookeeper.servers";

  /** Without {@code host}, it finds out which machine this is. */
  public static Membership of(SharedSettings settings, @Nullable String host) {
    List<String> masters = settings.hosts("nimbus.seeds");
    if (masters.isEmpty()) {
      throw new RefusedException(
          "A cluster of several machines needs its masters in storm.yaml, as in nimbus.seeds: [\"host1\", \"host2\", \"host3\"].");
    }
    List<String> zooKeepers = ownZooKeepers(settings, masters);
    String name =
        Optional.ofNullable(host)
            .or(() -> settings.text("storm.local.hostname"))
            .or(() -> thisOneOf(Stream.concat(masters.stream(), zooKeepers.stream())))
            .orElseGet(Membership::ownName);
    Membership membership = new Membership(name, masters, zooKeepers);
    Stream.concat(Stream.of(name), membership.required().stream()).forEach(Membership::requireHost);
    return membership;
  }

  private static List<String> ownZooKeepers(SharedSettings settings, List<String> masters) {
    List<String> named = settings.hosts(ZOOKEEPERS);
    if (!settings.hosts("storm.zookeeper.servers").isEmpty()) {
      if (!named.isEmpty()) {
        throw new RefusedException(
            "Set storm.zookeeper.servers for a ZooKeeper that you run, or %s for one that Gale runs, but not both."
                .formatted(ZOOKEEPERS));
      }
      return List.of();
    }
    List<String> hosts = named.isEmpty() ? masters : named;
    if (hosts.size() < 3 && Math.max(hosts.size(), masters.size()) > 1) {
      throw new RefusedException(
          "ZooKeeper would run on %s, and needs three machines to outlast the loss of one. List three in %s, or name your own in storm.zookeeper.servers."
              .formatted(String.join(" and ", hosts), ZOOKEEPERS));
    }
    return hosts;
  }

  /** It becomes part of addresses, certificates and paths. */
  public static void requireHost(String host) {
    if (!host.matches("[A-Za-z0-9]([A-Za-z0-9.-]*[A-Za-z0-9])?")) {
      throw new RefusedException(
          "'%s' is not a host name or an IPv4 address. Give it with no port.".formatted(host));
    }
  }

  static boolean isAddress(String host) {
    return host.matches("[0-9.]+");
  }

  private static Optional<String> thisOneOf(Stream<String> hosts) {
    return hosts.filter(Membership::isThisMachine).findFirst();
  }

  private static boolean isThisMachine(String host) {
    try {
      InetAddress address = InetAddress.getByName(host);
      return NetworkInterface.getByInetAddress(address) != null
          || address.equals(InetAddress.getLocalHost());
    } catch (IOException unknown) {
      return false;
    }
  }

  private static String ownName() {
    try {
      return InetAddress.getLocalHost().getCanonicalHostName();
    } catch (UnknownHostException e) {
      throw new RefusedException("This machine has no name to give to others. Give --host.", e);
    }
  }

  public boolean runsMaster() {
    return masters.contains(host);
  }

  public boolean runsZooKeeper() {
    return ownZooKeepers.contains(host);
  }

  /** The machines that storm.yaml names, without which the cluster is not whole. */
  public List<String> required() {
    return Stream.concat(masters.stream(), ownZooKeepers.stream()).distinct().toList();
  }

  /** A machine often finds loopback under its own name, so a name binds every address. */
  String bindAddress() {
    return isAddress(host) ? host : "0.0.0.0";
  }

  /** How Flink knows a TaskManager of this machine. */
  public String idOf(String taskManager) {
    return host + "-" + taskManager;
  }
}
