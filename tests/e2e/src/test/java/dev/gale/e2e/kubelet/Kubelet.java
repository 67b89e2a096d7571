package dev.gale.e2e.kubelet;

import dev.gale.kubernetes.MockKubernetes;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodStatusBuilder;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.apache.flink.util.FileUtils;

/**
 * Stands in for the kubelet, the scheduler and the controller of Deployments behind the mock API
 * server. It runs each pod's own command, environment and mounts, at a loopback address of its own.
 * It needs Linux with user namespaces. Thread-safe.
 */
public final class Kubelet implements AutoCloseable {
  /** Has what each pod printed. */
  private static final Path CONSOLES = Path.of("target/pods");

  private final MockKubernetes kubernetes;
  private final KubernetesClient api;
  private final Path folder;
  private final FlinkImage image;
  private final Map<String, Process> running = new HashMap<>();
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final Future<?> loop;

  /** Flink's ports are fixed, so two builds on one machine need different addresses. */
  private final String network =
      "127.%d.%d."
          .formatted(
              ThreadLocalRandom.current().nextInt(1, 255),
              ThreadLocalRandom.current().nextInt(255));

  private int addresses;
  private int jobManagers;

  public Kubelet(MockKubernetes kubernetes, Path folder, Path s3Plugin) throws IOException {
    this.kubernetes = kubernetes;
    this.folder = folder;
    api = kubernetes.client();
    image = new FlinkImage(folder.resolve("image"), s3Plugin);
    FileUtils.deleteDirectory(CONSOLES.toFile());
    Files.createDirectories(CONSOLES);
    loop = timer.scheduleWithFixedDelay(this::reconcile, 0, 250, TimeUnit.MILLISECONDS);
  }

  public static boolean isJobManager(Pod pod) {
    return "jobmanager".equals(pod.getMetadata().getLabels().get("component"));
  }

  /** Kills the pods with no warning, as the loss of their node would, and then deletes them. */
  public synchronized void lose(List<Pod> pods) {
    pods.forEach(pod -> kill(nameOf(pod)));
    pods.forEach(pod -> api.resource(pod).delete());
  }

  public synchronized Set<String> runningPods() {
    return Set.copyOf(running.keySet());
  }

  /** Throws if a pod could not be started, or has exited by itself. */
  public void check() throws Exception {
    if (loop.isDone()) {
      loop.get();
    }
  }

  private synchronized void reconcile() {
    // In this order, so that a Deployment which goes with its pods in between gets no new one.
    List<Pod> pods = api.pods().list().getItems();
    for (Deployment deployment : api.apps().deployments().list().getItems()) {
      if (pods.stream()
          .noneMatch(pod -> isJobManager(pod) && pod.hasOwnerReferenceFor(deployment))) {
        createPodOf(deployment);
      }
    }
    List<String> names = pods.stream().map(Kubelet::nameOf).toList();
    runningPods().stream().filter(name -> !names.contains(name)).forEach(this::kill);
    try {
      for (Pod pod : pods) {
        Process process = running.get(nameOf(pod));
        if (process == null) {
          start(pod);
        } else if (!process.isAlive() && api.resource(pod).get() != null) {
          throw new AssertionError(
              nameOf(pod) + " has exited:\n" + Files.readString(consoleOf(pod)));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void createPodOf(Deployment deployment) {
    Pod pod =
        new PodBuilder()
            .withMetadata(deployment.getSpec().getTemplate().getMetadata())
            .editMetadata()
            .withName(deployment.getMetadata().getName() + "-" + ++jobManagers)
            .withNamespace(MockKubernetes.NAMESPACE)
            .endMetadata()
            .withSpec(deployment.getSpec().getTemplate().getSpec())
            .build();
    pod.addOwnerReference(deployment);
    api.resource(pod).create();
  }

  private void start(Pod pod) throws IOException {
    Path own = folder.resolve(nameOf(pod));
    Optional<List<Mount>> volumes = new Volumes(api, own.resolve("volumes")).mountsOf(pod);
    if (volumes.isEmpty()) {
      return;
    }
    pod.getSpec().setNodeName("node");
    pod.setStatus(
        new PodStatusBuilder()
            .withPhase("Running")
            .withPodIP(network + ++addresses)
            .addNewCondition()
            .withType("PodScheduled")
            .withStatus("True")
            .endCondition()
            .build());
    try {
      api.resource(pod).update();
    } catch (KubernetesClientException e) {
      if (e.getCode() == HttpURLConnection.HTTP_NOT_FOUND) {
        return;
      }
      throw e;
    }
    running.put(
        nameOf(pod),
        new PodProcess(pod, own).start(image, volumes.get(), kubernetes.port(), consoleOf(pod)));
  }

  private void kill(String pod) {
    Process process = running.remove(pod);
    if (process != null) {
      try {
        process.getOutputStream().close();
      } catch (IOException alreadyGone) {
        // The pipe is closed either way.
      }
      process.onExit().join();
    }
  }

  private static String nameOf(Pod pod) {
    return pod.getMetadata().getName();
  }

  private static Path consoleOf(Pod pod) {
    return CONSOLES.resolve(nameOf(pod) + ".log");
  }

  @Override
  public synchronized void close() {
    timer.shutdownNow();
    api.pods().delete();
    api.apps().deployments().delete();
    runningPods().forEach(this::kill);
  }
}
