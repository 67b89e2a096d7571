package dev.gale.kubernetes;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.rbac.PolicyRule;
import io.fabric8.kubernetes.api.model.rbac.Role;
import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fabric8.mockwebserver.http.RecordedRequest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Holds requests to the shipped RBAC manifest, and notes what each account has needed. A permission
 * is written like {@code get apps/deployments} or {@code list /pods}. Thread-safe.
 */
public final class Permissions {
  /** An admission plug-in asks for this one, so no request shows it. */
  private static final String TO_NAME_AN_OWNER = "update apps/deployments/finalizers";

  static final Path MANIFESTS = Path.of("../../flink/kubernetes/manifests");

  private static final Pattern PATH =
      Pattern.compile(
          "/(?:api|apis/(?<group>[^/]+))/v1/namespaces/"
              + MockKubernetes.NAMESPACE
              + "/(?<resource>\\w+)(?<name>/[^/?]+)?(?<part>/\\w+)?(?<query>\\?.*)?");

  private final Map<String, Set<String>> granted = new HashMap<>();
  private final Map<String, Set<String>> needed = new HashMap<>();

  Permissions() {
    List<HasMetadata> manifest;
    try {
      manifest =
          new KubernetesSerialization().unmarshal(Files.readString(MANIFESTS.resolve("rbac.yaml")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Map<String, List<PolicyRule>> roles = new HashMap<>();
    for (HasMetadata object : manifest) {
      if (object instanceof Role role) {
        roles.put(role.getMetadata().getName(), role.getRules());
      } else if (object instanceof RoleBinding binding) {
        List<PolicyRule> rules = roles.getOrDefault(binding.getRoleRef().getName(), List.of());
        binding.getSubjects().forEach(who -> rules.forEach(rule -> grant(who.getName(), rule)));
      }
    }
  }

  private void grant(String account, PolicyRule rule) {
    for (String group : rule.getApiGroups()) {
      for (String resource : rule.getResources()) {
        rule.getVerbs()
            .forEach(verb -> of(account, granted).add(verb + " " + group + "/" + resource));
      }
    }
  }

  synchronized void revoke(String account, String permission) {
    of(account, granted).remove(permission);
  }

  synchronized boolean allow(String account, RecordedRequest request) {
    List<String> asked = neededFor(request);
    of(account, needed).addAll(asked);
    return of(account, granted).containsAll(asked);
  }

  private static List<String> neededFor(RecordedRequest request) {
    Matcher path = PATH.matcher(request.getPath());
    if (!path.matches()) {
      return List.of(request.getRequestLine());
    }
    String resource = text(path, "group") + "/" + text(path, "resource") + text(path, "part");
    if (resource.equals("/pods/portforward")) {
      return List.of("get " + resource, "create " + resource);
    }
    boolean isOne = path.group("name") != null;
    String reading = text(path, "query").contains("watch=true") ? "watch" : "list";
    String verb =
        switch (request.getMethod()) {
          case "GET" -> isOne ? "get" : reading;
          case "POST" -> "create";
          case "PUT" -> "update";
          case "PATCH" -> "patch";
          case "DELETE" -> isOne ? "delete" : "deletecollection";
          default -> request.getMethod();
        };
    return List.of(verb + " " + resource);
  }

  private static String text(Matcher path, String group) {
    return path.group(group) == null ? "" : path.group(group);
  }

  /** What the manifest allows the account, as far as requests can show it. */
  public synchronized Set<String> grantedTo(String account) {
    Set<String> all = new TreeSet<>(of(account, granted));
    all.remove(TO_NAME_AN_OWNER);
    return all;
  }

  /** Refused requests count too. */
  public synchronized Set<String> neededBy(String account) {
    return new TreeSet<>(of(account, needed));
  }

  private static Set<String> of(String account, Map<String, Set<String>> permissions) {
    return permissions.computeIfAbsent(account, unused -> new TreeSet<>());
  }
}
