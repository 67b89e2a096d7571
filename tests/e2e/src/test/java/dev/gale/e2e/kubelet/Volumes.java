package dev.gale.e2e.kubelet;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.KeyToPath;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Turns a pod's volumes into folders below {@code folder}. */
record Volumes(KubernetesClient api, Path folder) {

  /** Empty while a ConfigMap or Secret is missing, for which a pod waits. */
  Optional<List<Mount>> mountsOf(Pod pod) throws IOException {
    List<Mount> mounts = new ArrayList<>();
    for (VolumeMount wanted : pod.getSpec().getContainers().get(0).getVolumeMounts()) {
      Volume volume =
          pod.getSpec().getVolumes().stream()
              .filter(declared -> declared.getName().equals(wanted.getName()))
              .findAny()
              .orElseThrow();
      Path own = Files.createDirectories(folder.resolve(volume.getName()));
      if (volume.getHostPath() != null) {
        mounts.add(new Mount(Path.of(volume.getHostPath().getPath()), wanted.getMountPath(), true));
      } else if (volume.getEmptyDir() != null) {
        mounts.add(new Mount(own, wanted.getMountPath(), true));
      } else if (volume.getSecret() != null
          ? writeSecret(volume, own)
          : writeConfigMap(volume, own)) {
        mounts.add(new Mount(own, wanted.getMountPath(), false));
      } else {
        return Optional.empty();
      }
    }
    return Optional.of(mounts);
  }

  private boolean writeSecret(Volume volume, Path into) throws IOException {
    Secret secret = api.secrets().withName(volume.getSecret().getSecretName()).get();
    if (secret == null) {
      return false;
    }
    for (Map.Entry<String, String> file : secret.getData().entrySet()) {
      Files.write(into.resolve(file.getKey()), Base64.getDecoder().decode(file.getValue()));
    }
    return true;
  }

  private boolean writeConfigMap(Volume volume, Path into) throws IOException {
    ConfigMap map = api.configMaps().withName(volume.getConfigMap().getName()).get();
    if (map == null) {
      return false;
    }
    for (KeyToPath item : volume.getConfigMap().getItems()) {
      Files.writeString(into.resolve(item.getPath()), map.getData().get(item.getKey()), UTF_8);
    }
    return true;
  }
}
