package dev.gale.e2e.kubelet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gale.kubernetes.MockKubernetes;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A pod's one container, as processes with their own root, mounts and process ids. */
final class PodProcess {
  private static final List<String> APART =
      List.of("unshare", "--user", "--map-root-user", "--mount", "--pid", "--fork", "--kill-child");

  private final Pod pod;
  private final Container container;
  private final Path folder;
  private final ProcessBuilder builder = new ProcessBuilder();

  /** The pod has its node and address already. */
  PodProcess(Pod pod, Path folder) {
    assertThat(pod.getSpec().getContainers()).hasSize(1);
    this.pod = pod;
    this.folder = folder;
    container = pod.getSpec().getContainers().get(0);
  }

  /** Closing the input of the process ends the pod, as does the end of this JVM. */
  Process start(FlinkImage image, List<Mount> volumes, int apiPort, Path console)
      throws IOException {
    assertThat(container.getImage()).isEqualTo(FlinkImage.NAME);
    Path root = folder.resolve("root");
    List<Mount> mounts = new ArrayList<>(image.unpack(root));
    mounts.addAll(volumes);
    Files.write(folder.resolve("mounts"), mounts.stream().map(Mount::line).toList());

    Path conf =
        volumes.stream()
            .filter(it -> it.to().equals(FlinkImage.CONF))
            .findAny()
            .orElseThrow()
            .from();
    Map<String, String> environment = builder.environment();
    environment.clear();
    environment.putAll(image.environment(conf, Kubelet.isJobManager(pod)));
    addNetwork(root, apiPort, environment);
    container.getEnv().forEach(variable -> environment.put(variable.getName(), valueOf(variable)));

    List<String> command = new ArrayList<>(APART);
    command.addAll(
        List.of(FlinkImage.SCRIPTS.resolve("container.sh").toString(), folder.toString()));
    command.addAll(container.getCommand());
    command.addAll(container.getArgs());
    return builder
        .command(command)
        .redirectErrorStream(true)
        .redirectOutput(console.toFile())
        .start();
  }

  /** The pod knows its own name and the API server, and asks no name server. */
  private void addNetwork(Path root, int apiPort, Map<String, String> environment)
      throws IOException {
    String address = pod.getStatus().getPodIP();
    String machine = Files.readAllLines(Path.of("/proc/sys/kernel/hostname")).get(0);
    Files.write(root.resolve("hosts"), List.of("127.0.0.1 localhost", address + " " + machine));
    Path account =
        MockKubernetes.writeKubeconfig(root, apiPort, pod.getSpec().getServiceAccountName());
    environment.put("POD_ADDRESS", address);
    environment.put("JAVA_TOOL_OPTIONS", "-Djdk.net.hosts.file=/hosts");
    environment.put("KUBECONFIG", "/" + account.getFileName());
    environment.put("AWS_EC2_METADATA_DISABLED", "true");
  }

  private String valueOf(EnvVar variable) {
    if (variable.getValueFrom() == null) {
      return variable.getValue();
    }
    return switch (variable.getValueFrom().getFieldRef().getFieldPath()) {
      case "status.podIP" -> pod.getStatus().getPodIP();
      case "spec.nodeName" -> pod.getSpec().getNodeName();
      default -> throw new IllegalArgumentException("The stand-in cannot fill in " + variable);
    };
  }
}
