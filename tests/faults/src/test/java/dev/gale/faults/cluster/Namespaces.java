package dev.gale.faults.cluster;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** The machines and the mounts that {@code bin/faults} gives a run, which it is free to break. */
public final class Namespaces {
  static final String NETWORK = "10.9.0.";

  /** The suite's own address, which no fault cuts off. */
  public static final String OUTSIDE = NETWORK + 254;

  private final List<Host> hosts = List.of(new Host(1), new Host(2), new Host(3));
  private Path smallDisk;

  private Namespaces() {}

  /** Refuses unless this process has left the machine's own. */
  public static Namespaces setUp() throws IOException, InterruptedException {
    for (String kind : List.of("net", "mnt")) {
      String own = Files.readSymbolicLink(Path.of("/proc/self/ns", kind)).toString();
      if (System.getProperty("faults.outer." + kind, own).equals(own)) {
        throw new IllegalStateException(
            "This run has no " + kind + " namespace of its own. Start it with bin/faults.");
      }
    }
    Shell.run(
        """
        ip link set lo up
        ip link add bridge0 address 02:00:00:00:00:fe up type bridge
        ip address add $1/24 dev bridge0
        mount -t tmpfs run /run
        """,
        OUTSIDE);
    return new Namespaces();
  }

  public void mountSmallDisk(Path folder) throws IOException, InterruptedException {
    Shell.run("mount -t tmpfs -o size=128m,mode=700 small \"$1\"", folder.toString());
    smallDisk = folder;
  }

  /** Also takes what others free meanwhile. */
  public void keepSmallDiskFull(Duration time) throws IOException, InterruptedException {
    Path filler = smallDisk.resolve("filler");
    byte[] block = new byte[1 << 20];
    try (OutputStream file = Files.newOutputStream(filler)) {
      for (Instant end = Instant.now().plus(time); Instant.now().isBefore(end); ) {
        try {
          file.write(block);
        } catch (IOException full) {
          Thread.sleep(5);
        }
      }
    } finally {
      Files.delete(filler);
    }
  }

  public List<Host> hosts() {
    return hosts;
  }

  public Host hostOf(ClusterProcess process) throws IOException, InterruptedException {
    String name = Shell.run("ip netns identify " + process.process().pid()).strip();
    return hosts.stream().filter(host -> host.name().equals(name)).findFirst().orElseThrow();
  }

  Host hostAt(String address) {
    return hosts.stream()
        .filter(host -> host.address().equals(address))
        .findFirst()
        .orElseThrow(() -> new AssertionError("No machine has the address '" + address + "'"));
  }

  boolean allListenOn(List<Integer> ports) throws IOException, InterruptedException {
    for (Host host : hosts) {
      if (!host.listensOn(ports)) {
        return false;
      }
    }
    return true;
  }
}
