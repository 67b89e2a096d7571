package dev.gale.cli.cluster;

import dev.gale.bridge.RefusedException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;

/** {@code $GALE_DIR/cluster}. Only its owner can enter it, since it holds credentials. */
record ClusterDirectory(Path galeDir) {

  Path root() {
    return galeDir.resolve("cluster");
  }

  Path plan() {
    return root().resolve("cluster.json");
  }

  /** The storm.yaml settings by which other commands find the cluster. */
  Path clientSettings() {
    return root().resolve("client.yaml");
  }

  /** Has this machine's name, while it is one of several. */
  Path host() {
    return root().resolve("host");
  }

  Path conf() {
    return root().resolve("conf");
  }

  Path lib() {
    return root().resolve("lib");
  }

  Path logs() {
    return root().resolve("logs");
  }

  Path pids() {
    return root().resolve("pids");
  }

  /** Holds each process's working directory. */
  Path work() {
    return root().resolve("work");
  }

  /** What a new JobManager recovers jobs from. */
  Path recovery() {
    return root().resolve("recovery");
  }

  /** Blobs. They outlive a stop. */
  Path storage() {
    return root().resolve("storage");
  }

  /** ZooKeeper's data. It outlives a stop. */
  Path zooKeeper() {
    return root().resolve("zookeeper");
  }

  /** All that a process prints. */
  Path console(String process) {
    return logs().resolve(process + ".out");
  }

  /**
   * A path as every process sees it from its working directory. Log4j and ZooKeeper would take some
   * characters of $GALE_DIR for syntax.
   */
  String fromProcess(Path path) {
    return work().resolve("process").relativize(path).toString();
  }

  /** Keeps other starts and stops out until the result is closed. */
  FileChannel lock() throws IOException {
    Files.createDirectories(root());
    Files.setPosixFilePermissions(root(), PosixFilePermissions.fromString("rwx------"));
    FileChannel file =
        FileChannel.open(
            root().resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    if (file.tryLock() == null) {
      file.close();
      throw new RefusedException("Another gale is starting or stopping this cluster. Wait for it.");
    }
    return file;
  }

  /** Not locked yet. Whoever locks it decides when daemons start. */
  FileChannel startsLock() throws IOException {
    return FileChannel.open(
        root().resolve("starts.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
  }

  /** A reader sees the old text or the new, never a part. */
  static void replace(Path file, String text) throws IOException {
    Path partial = Files.createDirectories(file.getParent()).resolve("." + file.getFileName());
    Files.move(Files.writeString(partial, text), file, StandardCopyOption.ATOMIC_MOVE);
  }
}
