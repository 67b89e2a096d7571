package dev.gale.kubernetes;

import dev.gale.application.TopologyKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.SecurityOptions;
import org.apache.flink.kubernetes.configuration.KubernetesConfigOptions;
import org.apache.flink.kubernetes.shaded.io.fabric8.kubernetes.api.model.Secret;
import org.apache.flink.kubernetes.shaded.io.fabric8.kubernetes.api.model.SecretBuilder;
import org.apache.flink.kubernetes.shaded.io.fabric8.kubernetes.api.model.apps.Deployment;

/** The Secret in which a topology's key reaches its pods. */
final class KeySecret {
  private static final String FOLDER_IN_POD = "/opt/gale/key";

  private final String name;
  private final byte[] key;

  private KeySecret(String name, byte[] key) {
    this.name = name;
    this.key = key;
  }

  /** Makes the key in {@code folder}, and sets the options with which pods mount and demand it. */
  static KeySecret generate(TopologyKey key, Path folder, Configuration options)
      throws IOException {
    Path file = folder.resolve(TopologyKey.FILE);
    key.generate(file, FOLDER_IN_POD, options);
    String name = options.get(KubernetesConfigOptions.CLUSTER_ID) + "-key";
    KubernetesOptions.add(
        options, KubernetesConfigOptions.KUBERNETES_SECRETS, Map.of(name, FOLDER_IN_POD));
    // Flink ends a deployment by making a REST client, which would look for the pods' file here.
    JobManagerArguments.take(options, SecurityOptions.SSL_REST_ENABLED.key());
    return new KeySecret(name, Files.readAllBytes(file));
  }

  Secret ownedBy(Deployment owner) {
    return new SecretBuilder()
        .withNewMetadata()
        .withName(name)
        .withLabels(owner.getMetadata().getLabels())
        .addNewOwnerReference()
        .withApiVersion(owner.getApiVersion())
        .withKind(owner.getKind())
        .withName(owner.getMetadata().getName())
        .withUid(owner.getMetadata().getUid())
        .endOwnerReference()
        .endMetadata()
        .withImmutable(true)
        .addToData(TopologyKey.FILE, Base64.getEncoder().encodeToString(key))
        .build();
  }
}
