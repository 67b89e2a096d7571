package dev.gale.nimbus.topologies;

import dev.gale.bridge.Storage;
import dev.gale.console.Console;
import dev.gale.store.Damage;
import dev.gale.store.Document;
import dev.gale.store.FileNames;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * The record of a savepoint that a user has taken. It may lie anywhere, and Flink forgets it with
 * the job, so nothing else could list it.
 *
 * @param id the topology's
 * @param name the topology's
 */
public record Savepoint(String id, String name, String owner, String path, Instant takenAt) {
  private static final String FOLDER = "savepoints";
  private static final int KEPT_FOR_A_NAME = 20;
  private static final Comparator<Savepoint> NEWEST_FIRST =
      Comparator.comparing(Savepoint::takenAt).reversed();

  /** The savepoint is complete whatever happens here, so a failure is only a warning. */
  public static void record(Storage storage, RunningTopology topology, String path) {
    String folder = folderOf(topology.name());
    long now = System.currentTimeMillis();
    try {
      Document.write(
          storage,
          "%s/%015d-%s.json".formatted(folder, now, FileNames.of(path)),
          Map.of(
              "id", topology.id(),
              "name", topology.name(),
              "owner", LastRun.ownerOf(topology.submission()),
              "path", path,
              "takenAt", now));
      List<String> files = filesIn(storage, folder);
      for (String old : files.subList(0, Math.max(0, files.size() - KEPT_FOR_A_NAME))) {
        storage.delete(old);
      }
    } catch (IOException e) {
      Console.LOG.warn(
          "The savepoint {} is complete, but will not be listed: {}", path, e.toString(), e);
    }
  }

  /** Those that its owner has taken under its name, newest first. */
  public static List<Savepoint> of(Storage storage, RunningTopology topology) throws IOException {
    String owner = LastRun.ownerOf(topology.submission());
    return readAll(storage, folderOf(topology.name())).stream()
        .filter(savepoint -> savepoint.owner.equals(owner))
        .sorted(NEWEST_FIRST)
        .toList();
  }

  /** Also those of topologies that have ended, newest first. */
  public static List<Savepoint> all(Storage storage) throws IOException {
    List<Savepoint> all = new ArrayList<>();
    for (String name : storage.list(FOLDER)) {
      all.addAll(readAll(storage, FOLDER + "/" + name));
    }
    all.sort(NEWEST_FIRST);
    return all;
  }

  private static List<Savepoint> readAll(Storage storage, String folder) throws IOException {
    List<Savepoint> found = new ArrayList<>();
    for (String file : filesIn(storage, folder)) {
      Damage.skipping(storage, file, Savepoint::in).ifPresent(found::add);
    }
    return found;
  }

  private static Savepoint in(Document stored) {
    return new Savepoint(
        stored.text("id"),
        stored.text("name"),
        stored.text("owner"),
        stored.text("path"),
        Instant.ofEpochMilli(stored.number("takenAt")));
  }

  /** Oldest first. */
  private static List<String> filesIn(Storage storage, String folder) throws IOException {
    return storage.list(folder).stream()
        .filter(name -> name.endsWith(".json"))
        .sorted()
        .map(name -> folder + "/" + name)
        .toList();
  }

  private static String folderOf(String name) {
    return FOLDER + "/" + FileNames.of(name);
  }
}
