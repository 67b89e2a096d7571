package dev.gale.cli.launcher;

import dev.gale.bridge.RefusedException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * $GALE_DIR, which holds all that Gale writes at run time.
 *
 * @param scratch this process's own folder, named {@code run/<pid>-<random>} by bin/gale
 */
public record GaleDirectory(Path root, Path scratch) {
  static final Duration KEEP_LOGS = Duration.ofDays(14);

  private static final Duration KEEP_UNUSED_JARS = Duration.ofDays(14);

  /** Another container may share this folder, and its process ids mean nothing here. */
  private static final Duration KEEP_ORPHANED_SCRATCH = Duration.ofDays(1);

  /** The folders that bin/gale made, if it started this process. */
  public static Optional<GaleDirectory> fromLauncher() {
    String root = System.getProperty("gale.dir");
    String scratch = System.getProperty("gale.scratch");
    return root == null || scratch == null
        ? Optional.empty()
        : Optional.of(new GaleDirectory(Path.of(root), Path.of(scratch)));
  }

  public static GaleDirectory required() {
    return fromLauncher().orElseThrow(() -> new RefusedException("Start Gale with bin/gale."));
  }

  /** The storm.yaml settings that lead to the cluster on this machine, while it is up. */
  public Optional<Path> localClusterSettings() {
    return Optional.of(root.resolve("cluster/client.yaml")).filter(Files::exists);
  }

  /** Whether the cluster on this machine has others too. */
  public boolean isOneOfSeveralMachines() {
    return Files.exists(root.resolve("cluster/host"));
  }

  public Path logFile() {
    return root.resolve("logs").resolve("gale-" + scratch.getFileName() + ".log");
  }

  /** Where a server notes the URL of its dashboard, which may not be on the port that it wanted. */
  public Path dashboardNote() {
    return scratch.resolve("dashboard");
  }

  /** The cache of jars that were linked against today's Storm. */
  public Path linkedJars() {
    return root.resolve("linked");
  }

  /**
   * Removes old logs and linked jars, and the scratch folders of runs that were killed outright.
   */
  public void tidy() throws IOException {
    removeIf(
        root.resolve("logs"),
        log -> log.getFileName().toString().startsWith("gale-") && isOlder(log, KEEP_LOGS));
    if (Files.exists(linkedJars())) {
      removeIf(linkedJars(), linked -> isOlder(linked, KEEP_UNUSED_JARS));
    }
    removeIf(root.resolve("run"), run -> isOlder(run, KEEP_ORPHANED_SCRATCH) && isOrphan(run));
  }

  public void removeScratch() {
    remove(scratch);
  }

  private static void removeIf(Path folder, Predicate<Path> unwanted) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      entries.filter(unwanted).forEach(GaleDirectory::remove);
    }
  }

  private static void remove(Path path) {
    try (Stream<Path> tree = Files.walk(path)) {
      for (Path entry : tree.sorted(Comparator.reverseOrder()).toList()) {
        Files.deleteIfExists(entry);
      }
    } catch (NoSuchFileException gone) {
      // Another run was tidying too.
    } catch (IOException | UncheckedIOException e) {
      System.err.println("gale: Could not remove " + path + ": " + e);
    }
  }

  private static boolean isOlder(Path path, Duration age) {
    return path.toFile().lastModified() < Instant.now().minus(age).toEpochMilli();
  }

  private static boolean isOrphan(Path run) {
    String pid = run.getFileName().toString().split("-", 2)[0];
    return pid.matches("\\d{1,9}") && ProcessHandle.of(Long.parseLong(pid)).isEmpty();
  }
}
