package dev.gale.web.live;

import java.util.Locale;

/** What {@code /metrics} gives. */
enum Metric {
  CLUSTER_LEADER("1 if a leading JobManager answers, or the scheduler of YARN or Kubernetes."),
  CLUSTER_MACHINES("Hosts that have a TaskManager."),
  CLUSTER_TASK_MANAGERS("TaskManagers."),
  CLUSTER_SLOTS("Slots, each for one worker."),
  CLUSTER_SLOTS_FREE("Slots that are free."),
  CLUSTER_CORES("Cores of the machines."),
  CLUSTER_MEMORY_BYTES("Memory of the machines."),
  CLUSTER_WORKERS_MEMORY_BYTES("Resident memory of all workers."),
  TOPOLOGY_HEALTH("1 for the state that the topology is in, and 0 for the others."),
  TOPOLOGY_HEALTH_SINCE_TIMESTAMP_SECONDS("When the topology came into its state."),
  TOPOLOGY_CULPRIT("1 for the component that is to blame for the topology's state."),
  TOPOLOGY_UP("0 if it is crash-looping, stuck, short of workers, failing checkpoints or unknown."),
  TOPOLOGY_ACTIVE("1 if the topology's status is ACTIVE."),
  TOPOLOGY_UPTIME_SECONDS("Time since the topology was submitted."),
  TOPOLOGY_WORKERS("Workers that the topology should have."),
  TOPOLOGY_WORKERS_READY("Workers that have started."),
  TOPOLOGY_RESTARTS_TOTAL("Times that Flink has restarted the topology's tasks."),
  TOPOLOGY_CHECKPOINT_AGE_SECONDS("Time since the last completed checkpoint began."),
  TOPOLOGY_CPU_CORES("Cores that the workers' JVMs have used lately."),
  TOPOLOGY_MEMORY_BYTES("Resident memory of the workers' JVMs."),
  WORKER_CPU_SECONDS_TOTAL("CPU time of the worker's JVM."),
  WORKER_MEMORY_BYTES("Resident memory of the worker's JVM."),
  WORKER_HEAP_USED_BYTES("Heap in use, with garbage."),
  WORKER_HEAP_MAX_BYTES("The size that the heap may grow to."),
  CRASHES_TOTAL("Crashes of the component's executors, or of workers as __system."),
  EXECUTORS("Executors of the component."),
  EMITTED_TOTAL("Tuples emitted."),
  TRANSFERRED_TOTAL("Tuples sent to tasks."),
  ACKED_TOTAL("Tuples acked."),
  FAILED_TOTAL("Tuples failed or timed out."),
  EXECUTED_TOTAL("Tuples that the bolt has executed."),
  CAPACITY("Share of ten minutes that the bolt's busiest executor spent in execute."),
  COMPLETE_LATENCY_SECONDS("Mean time from a spout's emit to the ack, over ten minutes."),
  EXECUTE_LATENCY_SECONDS("Mean time in execute, over ten minutes."),
  PROCESS_LATENCY_SECONDS("Mean time from execute to the bolt's ack, over ten minutes."),
  LAST_ERROR_TIMESTAMP_SECONDS("When the component last reported an error."),
  KAFKA_UP("1 if the spout's brokers answer, however slowly, and 0 if they do not or refuse."),
  KAFKA_RESPONSE_SECONDS("How long the last reading of the spout's offsets took."),
  KAFKA_LAG("Records that the spout's group has not committed.");

  final String help;

  Metric(String help) {
    this.help = help;
  }

  String fullName() {
    return "gale_" + name().toLowerCase(Locale.ROOT);
  }
}
