package dev.gale.blob;

import dev.gale.bridge.RefusedException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.storm.Config;
import org.jspecify.annotations.Nullable;

/** One entry of {@code topology.blobstore.map}: a blob that workers find under a local name. */
public record BlobLink(String key, String localName, boolean uncompress, boolean restartsWorker) {
  private static final String SETTING = Config.TOPOLOGY_BLOBSTORE_MAP;

  /** Throws {@link RefusedException} if the setting is at fault. */
  public static List<BlobLink> allOf(Map<String, Object> conf) {
    List<BlobLink> links = new ArrayList<>();
    if (conf.get(SETTING) instanceof Map<?, ?> entries) {
      entries.forEach((key, options) -> links.add(of(String.valueOf(key), options)));
    }
    Set<String> names = new HashSet<>();
    for (BlobLink link : links) {
      if (!names.add(link.localName)) {
        throw refusal(link.key, "shares the localname '" + link.localName + "' with another blob");
      }
    }
    return links;
  }

  private static BlobLink of(String key, @Nullable Object given) {
    if (!(Objects.requireNonNullElse(given, Map.of()) instanceof Map<?, ?> options)) {
      throw refusal(key, "must have a map of options, such as {}");
    }
    Object localName = options.get("localname");
    if (!(Objects.requireNonNullElse(localName, key) instanceof String name)
        || !name.matches("(?!\\.\\.?$|\\.gale)[^/\\\\\\x00]+")) {
      throw refusal(key, "needs a localname that is a plain file name, with no folder");
    }
    return new BlobLink(
        key, name, flag(key, options, "uncompress"), flag(key, options, "workerRestart"));
  }

  private static boolean flag(String key, Map<?, ?> options, String option) {
    Object value = options.get(option);
    if (value != null && !(value instanceof Boolean)) {
      throw refusal(key, "needs true or false for " + option);
    }
    return Boolean.TRUE.equals(value);
  }

  private static RefusedException refusal(String key, String problem) {
    return new RefusedException("In " + SETTING + ", the blob '" + key + "' " + problem + ".");
  }
}
