package dev.gale.kubernetes;

import dev.gale.bridge.WorkerSetup;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.kubernetes.configuration.KubernetesConfigOptions;

/** What pods request, and how far they may go beyond it. Flink would allow them nothing more. */
final class PodResources {
  /** Storm limits no worker's CPU. Flink always writes a limit, so this one is out of reach. */
  private static final double CPU_LIMIT = 64;

  /** A JobManager is busy only while it starts. */
  private static final double JOB_MANAGER_CPU = 0.1;

  /** The request covers the JVMs. As much again is for multilang children and native code. */
  private static final double WORKER_MEMORY_FACTOR = 2;

  private PodResources() {}

  static Configuration defaults(WorkerSetup setup, Configuration user) {
    Configuration defaults = new Configuration();
    defaults.set(KubernetesConfigOptions.JOB_MANAGER_CPU, JOB_MANAGER_CPU);
    defaults.set(KubernetesConfigOptions.TASK_MANAGER_CPU, setup.cpuCores());
    defaults.set(KubernetesConfigOptions.TASK_MANAGER_MEMORY_LIMIT_FACTOR, WORKER_MEMORY_FACTOR);

    double jobManager = user.get(KubernetesConfigOptions.JOB_MANAGER_CPU, JOB_MANAGER_CPU);
    double worker =
        user.get(
            TaskManagerOptions.CPU_CORES,
            user.get(KubernetesConfigOptions.TASK_MANAGER_CPU, setup.cpuCores()));
    defaults.set(KubernetesConfigOptions.JOB_MANAGER_CPU_LIMIT_FACTOR, factorFor(jobManager));
    defaults.set(KubernetesConfigOptions.TASK_MANAGER_CPU_LIMIT_FACTOR, factorFor(worker));
    return defaults;
  }

  private static double factorFor(double request) {
    return request > 0 ? Math.ceil(CPU_LIMIT / request) : CPU_LIMIT;
  }
}
