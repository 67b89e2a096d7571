package dev.gale.faults.cluster;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The network and the mounts that {@code bin/faults} gives a run, which it is free to break. */
public final class Namespaces {
  /** A row of ss: the state, the local port, the peer's port and the process. */
  private static final Pattern SOCKET =
      Pattern.compile("(?m)^(\\S+) +\\d+ +\\d+ +\\S+:(\\d+) +\\S+:(\\S+) +users:.*?pid=(\\d+)");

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
        ip link add void up type veth peer name void-end
        ip link set void-end up
        """);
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

  /** Silently drops every packet of the ports by which these processes reach each other. */
  public void partition(Collection<Long> pids, Duration time)
      throws IOException, InterruptedException {
    Set<String> ports = portsBetween(pids);
    if (ports.isEmpty()) {
      throw new AssertionError("The processes " + pids + " have no connection to cut");
    }
    Shell.run("tc qdisc add dev lo ingress");
    try {
      Shell.run(
          """
          for port in "$@"; do for end in sport dport; do
            tc filter add dev lo ingress protocol ip u32 match ip $end $port 0xffff \
              action mirred egress redirect dev void
          done; done
          """,
          ports.toArray(String[]::new));
      Thread.sleep(time.toMillis());
    } finally {
      Shell.run("tc qdisc del dev lo ingress");
    }
  }

  private static Set<String> portsBetween(Collection<Long> pids)
      throws IOException, InterruptedException {
    Set<String> listening = new HashSet<>();
    Set<String> called = new HashSet<>();
    for (Matcher socket = SOCKET.matcher(Shell.run("ss -Htanp")); socket.find(); ) {
      if (pids.contains(Long.valueOf(socket.group(4)))) {
        if (socket.group(1).equals("LISTEN")) {
          listening.add(socket.group(2));
        } else {
          called.add(socket.group(3));
        }
      }
    }
    listening.retainAll(called);
    return listening;
  }
}
