package dev.gale.config;

import dev.gale.bridge.RefusedException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The most that all topologies of one owner may take together. Null means no limit. */
public record OwnerLimit(@Nullable Long workers, @Nullable Long heapMb) {
  public static final String KEY = "gale.owner.limits";

  private static final String EVERYONE = "*";
  private static final String WORKERS = "workers";
  private static final String HEAP = "heap.mb";
  private static final long NONE = -1;

  /** What the owner's entry in {@code setting} leaves out comes from the entry for everyone. */
  public static OwnerLimit of(String owner, @Nullable Object setting) {
    Map<String, Map<String, Long>> entries = parse(setting);
    Map<String, Long> limits = new HashMap<>(entries.getOrDefault(EVERYONE, Map.of()));
    limits.putAll(entries.getOrDefault(owner, Map.of()));
    limits.values().removeIf(amount -> amount == NONE);
    return new OwnerLimit(limits.get(WORKERS), limits.get(HEAP));
  }

  static Optional<String> complaintAbout(@Nullable Object setting) {
    try {
      parse(setting);
      return Optional.empty();
    } catch (RefusedException e) {
      return Optional.ofNullable(e.getMessage());
    }
  }

  private static Map<String, Map<String, Long>> parse(@Nullable Object setting) {
    Map<String, Map<String, Long>> entries = new HashMap<>();
    if (setting instanceof Map<?, ?> owners) {
      owners.forEach((owner, entry) -> entries.put(String.valueOf(owner), parse(owner, entry)));
    } else if (setting != null) {
      throw new RefusedException(
          KEY + " must be a map with an entry for each owner, such as alice: {workers: 8}.");
    }
    return entries;
  }

  private static Map<String, Long> parse(Object owner, @Nullable Object entry) {
    if (!(entry instanceof Map<?, ?> amounts)
        || !List.of(WORKERS, HEAP)
            .containsAll(amounts.keySet().stream().map(String::valueOf).toList())) {
      throw new RefusedException(
          "In %s, '%s' must be a map that has only %s and %s."
              .formatted(KEY, owner, WORKERS, HEAP));
    }
    Map<String, Long> limits = new HashMap<>();
    amounts.forEach(
        (resource, amount) -> {
          if (!(amount instanceof Integer || amount instanceof Long)
              || ((Number) amount).longValue() < NONE) {
            throw new RefusedException(
                "In %s, %s of '%s' must be a whole number, or -1 for no limit."
                    .formatted(KEY, resource, owner));
          }
          limits.put(resource.toString(), ((Number) amount).longValue());
        });
    return limits;
  }
}
