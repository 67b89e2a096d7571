package dev.gale.nimbus.jars;

import dev.gale.bridge.Storage;
import dev.gale.store.Damage;
import dev.gale.store.Document;
import dev.gale.store.FileNames;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The jars of running topologies, kept so that any process can deploy them again. */
public record StoredJars(Storage storage) {
  private static final String ROOT = "topologies";
  private static final String INDEX = "/jars.json";
  private static final String MISSED = "missed";
  private static final String OWN_BLOBS = "ownBlobs";

  /** A topology that is starting, or whose JobManager is, may be missing from Flink's list. */
  private static final Duration GRACE = Duration.ofMinutes(30);

  /** {@code ownBlobs} are the keys of the blobs that should end with the topology. */
  public void save(String id, List<String> jars, List<String> ownBlobs) throws IOException {
    for (int i = 0; i < jars.size(); i++) {
      try (InputStream content = Files.newInputStream(Path.of(jars.get(i)))) {
        storage.write(jarOf(id, i), content);
      }
    }
    List<String> names = jars.stream().map(jar -> Path.of(jar).getFileName().toString()).toList();
    Document.write(
        storage, folderOf(id) + INDEX, Map.of("id", id, "jars", names, OWN_BLOBS, ownBlobs));
  }

  public Optional<LocalJars> fetch(String id) throws IOException {
    Optional<Document> index = Document.read(storage, folderOf(id) + INDEX);
    if (index.isEmpty()) {
      return Optional.empty();
    }
    List<String> names = index.get().texts("jars");
    LocalJars jars = new LocalJars(List.of());
    try {
      for (int i = 0; i < names.size(); i++) {
        try (InputStream content = storage.read(jarOf(id, i))) {
          Files.copy(content, jars.add(names.get(i)));
        }
      }
    } catch (IOException | RuntimeException e) {
      jars.close();
      throw e;
    }
    return Optional.of(jars);
  }

  public boolean has(String id) throws IOException {
    return Document.read(storage, folderOf(id) + INDEX).isPresent();
  }

  /** Returns the keys of the topology's own blobs. */
  public List<String> delete(String id) throws IOException {
    return deleteFolder(FileNames.of(id));
  }

  private List<String> deleteFolder(String name) throws IOException {
    List<String> ownBlobs =
        Damage.skipping(storage, ROOT + "/" + name + INDEX, index -> index.texts(OWN_BLOBS))
            .orElse(List.of());
    storage.delete(ROOT + "/" + name);
    storage.delete(MISSED + "/" + name);
    return ownBlobs;
  }

  /**
   * Deletes the jars of topologies that ended while no Gale process followed them, and returns
   * their own blobs.
   */
  public List<String> sweep(List<String> runningIds, Instant now) throws IOException {
    List<String> ownBlobs = new ArrayList<>();
    Set<String> unused = new HashSet<>(storage.list(ROOT));
    runningIds.forEach(id -> unused.remove(FileNames.of(id)));
    for (String name : storage.list(MISSED)) {
      if (!unused.contains(name)) {
        storage.delete(MISSED + "/" + name);
      }
    }
    for (String name : unused) {
      String marker = MISSED + "/" + name;
      Optional<Long> missed = Damage.skipping(storage, marker, stored -> stored.number("since"));
      if (missed.isEmpty()) {
        Document.write(storage, marker, Map.of("since", now.toEpochMilli()));
      } else if (missed.get() < now.minus(GRACE).toEpochMilli()) {
        ownBlobs.addAll(deleteFolder(name));
      }
    }
    return ownBlobs;
  }

  private static String jarOf(String id, int index) {
    return folderOf(id) + "/" + index + ".jar";
  }

  private static String folderOf(String id) {
    return ROOT + "/" + FileNames.of(id);
  }
}
