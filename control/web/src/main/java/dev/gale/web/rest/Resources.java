package dev.gale.web.rest;

import dev.gale.bridge.WorkerSetup;
import dev.gale.bridge.cluster.Machine;
import dev.gale.control.Usage;
import dev.gale.nimbus.health.Footprint;
import dev.gale.nimbus.health.TopologyHealth;
import dev.gale.nimbus.topologies.RunningTopology;
import dev.gale.web.http.Fields;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.storm.Config;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.utils.ObjectReader;

/**
 * Memory in MB and CPU in hundredths of a core, as on Storm. Gale reserves neither, so what Storm
 * calls assigned or used is what the workers' JVMs really take.
 */
final class Resources {
  private static final double BYTES_PER_MB = 1 << 20;
  private static final int CPU_PER_CORE = 100;

  private Resources() {}

  static Fields ofTopology(TopologyHealth found) {
    Footprint used = Footprint.of(List.of(found));
    int workers = found.topology().plan().workers();
    Optional<WorkerSetup> setup = found.topology().job().map(job -> job.deployment().setup());
    double onHeap = workers * (double) setup.map(WorkerSetup::heapMb).orElse(0);
    double offHeap = workers * (double) setup.map(WorkerSetup::offHeapMb).orElse(0);
    double cpu = workers * CPU_PER_CORE * setup.map(WorkerSetup::cpuCores).orElse(0.0);
    return requested(onHeap, offHeap, cpu)
        .with(assigned(used))
        .with("requestedTotalMem", onHeap + offHeap)
        .with("assignedTotalMem", memoryOf(used));
  }

  /** What one of its executors asks for. */
  static Fields ofComponent(RunningTopology topology, String id) {
    Object component = StormCommon.allComponents(topology.plan().systemTopology()).get(id);
    Map<String, Object> conf = new HashMap<>(topology.submission().conf());
    if (component != null) {
      conf.putAll(StormCommon.componentConf(component));
    }
    return requested(
        ObjectReader.getDouble(conf.get(Config.TOPOLOGY_COMPONENT_RESOURCES_ONHEAP_MEMORY_MB), 0.0),
        ObjectReader.getDouble(
            conf.get(Config.TOPOLOGY_COMPONENT_RESOURCES_OFFHEAP_MEMORY_MB), 0.0),
        ObjectReader.getDouble(conf.get(Config.TOPOLOGY_COMPONENT_CPU_PCORE_PERCENT), 0.0));
  }

  private static Fields requested(double onHeap, double offHeap, double cpu) {
    return new Fields()
        .with("requestedMemOnHeap", onHeap)
        .with("requestedMemOffHeap", offHeap)
        .with("requestedCpu", cpu);
  }

  static Fields assigned(Footprint used) {
    double onHeap = megabytes(used.sum(Usage::heapBytes));
    return new Fields()
        .with("assignedMemOnHeap", onHeap)
        .with("assignedMemOffHeap", memoryOf(used) - onHeap)
        .with("assignedCpu", cpuOf(used));
  }

  static Fields ofCluster(List<Machine> machines, List<TopologyHealth> topologies) {
    List<Machine> hosts = Machine.onePerHost(machines);
    double memory = megabytes(hosts.stream().mapToLong(Machine::memoryBytes).sum());
    double cpu = CPU_PER_CORE * hosts.stream().mapToDouble(Machine::cores).sum();
    Footprint used = Footprint.of(topologies);
    return capacity(memory, cpu, memoryOf(used), cpuOf(used))
        .with("memAssignedPercentUtil", percent(memoryOf(used), memory))
        .with("cpuAssignedPercentUtil", percent(cpuOf(used), cpu))
        .withEach("fragmentedMem fragmentedCpu", 0.0);
  }

  /** The TaskManagers of one host have equal parts of it, and of what its workers take. */
  static Fields ofMachine(Machine machine, List<Machine> all, List<TopologyHealth> topologies) {
    double part = 1.0 / all.stream().filter(other -> other.host().equals(machine.host())).count();
    Footprint used = Footprint.of(topologies, report -> isOn(machine, report.host()));
    double usedMemory = part * memoryOf(used);
    double usedCpu = part * cpuOf(used);
    return capacity(
            part * megabytes(machine.memoryBytes()),
            part * CPU_PER_CORE * machine.cores(),
            usedMemory,
            usedCpu)
        .with("usedMem", usedMemory)
        .with("usedCpu", usedCpu);
  }

  /**
   * A worker names its host, where Flink may give an address. One on loopback has no other host.
   */
  private static boolean isOn(Machine machine, String workersHost) {
    try {
      InetAddress address = InetAddress.getByName(machine.host());
      return address.isLoopbackAddress()
          || List.of(InetAddress.getAllByName(workersHost)).contains(address);
    } catch (UnknownHostException e) {
      return machine.host().equals(workersHost);
    }
  }

  private static Fields capacity(double memory, double cpu, double usedMemory, double usedCpu) {
    return new Fields()
        .with("totalMem", memory)
        .with("totalCpu", cpu)
        .with("availMem", Math.max(0, memory - usedMemory))
        .with("availCpu", Math.max(0, cpu - usedCpu));
  }

  private static double memoryOf(Footprint used) {
    return megabytes(used.sum(Usage::residentBytes));
  }

  private static double cpuOf(Footprint used) {
    return Math.rint(used.cores() * CPU_PER_CORE * 10) / 10;
  }

  private static double megabytes(long bytes) {
    return Math.rint((double) bytes / BYTES_PER_MB);
  }

  private static String percent(double part, double whole) {
    return String.format(Locale.ROOT, "%.1f", whole == 0 ? 0 : 100 * part / whole);
  }
}
