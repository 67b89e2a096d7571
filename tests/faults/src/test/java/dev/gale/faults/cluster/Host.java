package dev.gale.faults.cluster;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A machine of the cluster: a network namespace, with a cable to the run's bridge. */
public final class Host {
  private static final String NO_ONES_MAC = "02:00:00:00:00:ff";

  private final int number;
  private final List<ProcessBuilder> services = new ArrayList<>();

  Host(int number) {
    this.number = number;
  }

  public String name() {
    return "machine-" + number;
  }

  int number() {
    return number;
  }

  String address() {
    return Namespaces.NETWORK + number;
  }

  /** Changes the command so that it runs on this machine. */
  ProcessBuilder inside(ProcessBuilder builder) {
    List<String> command = new ArrayList<>(List.of("nsenter", "--net=/run/netns/" + name()));
    command.addAll(builder.command());
    return builder.command(command);
  }

  /** Adds to what starts with the machine. */
  void install(ProcessBuilder service, Path console) {
    services.add(
        inside(service)
            .directory(console.getParent().toFile())
            .redirectErrorStream(true)
            .redirectOutput(Redirect.appendTo(console.toFile())));
  }

  public void powerOn() throws IOException, InterruptedException {
    Shell.run(
        """
        ip netns add $1
        ip link add $1 master bridge0 up type veth peer name eth0 address 02:00:00:00:00:0$3 netns $1
        ip -n $1 address add $2/24 dev eth0
        ip -n $1 link set eth0 up
        ip -n $1 link set lo up
        """,
        name(),
        address(),
        String.valueOf(number));
    for (ProcessBuilder service : services) {
      service.start();
    }
  }

  /** The cable goes first, so that no peer hears of a closed connection. */
  public void cutPower() throws IOException, InterruptedException {
    Shell.run(
        """
        ip link delete $1
        while pids=$(ip netns pids $1) && [[ $pids ]]; do kill -KILL $pids 2>/dev/null || true; done
        ip netns delete $1
        """,
        name());
  }

  /** Until the result is closed, every packet between this machine and the others vanishes. */
  public AutoCloseable cutOffFrom(List<Host> all) throws IOException, InterruptedException {
    changeNeighbours(all, "replace", "lladdr " + NO_ONES_MAC + " nud permanent");
    return () -> changeNeighbours(all, "delete", "");
  }

  private void changeNeighbours(List<Host> all, String change, String entry)
      throws IOException, InterruptedException {
    String command = "ip -n $1 neighbour %s $2 dev eth0 %s".formatted(change, entry);
    for (Host other : all) {
      if (!other.equals(this)) {
        Shell.run(command, name(), other.address());
        Shell.run(command, other.name(), address());
      }
    }
  }

  List<ProcessHandle> processes() throws IOException, InterruptedException {
    return Shell.run("ip netns pids $1", name())
        .lines()
        .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)).stream())
        .toList();
  }

  boolean listensOn(List<Integer> ports) throws IOException, InterruptedException {
    String sockets = Shell.run("nsenter --net=/run/netns/$1 ss -Htln", name());
    return ports.stream().allMatch(port -> sockets.contains(":" + port + " "));
  }
}
