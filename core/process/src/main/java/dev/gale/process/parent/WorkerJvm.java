package dev.gale.process.parent;

import dev.gale.bridge.Deployment;
import dev.gale.bridge.WorkerSetup;
import dev.gale.guard.LogSecrets;
import dev.gale.process.child.StandardStreams;
import dev.gale.process.protocol.Connection;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One run of a worker's JVM, with its port, its files and its socket. For one thread. */
final class WorkerJvm implements Closeable {
  static final Path ROOT = Path.of("/");

  /** By name, since a TaskManager has no need to load it. */
  private static final String MAIN_CLASS = "dev.gale.process.child.WorkerMain";

  private static final int ACCEPT_POLL_MILLIS = 100;

  /** Leaves room for a folder and a name within the 104 bytes that a socket's path may have. */
  private static final int MAX_SOCKET_FOLDER_CHARS = 60;

  final WorkerLog log;

  private final Deployment deployment;
  private final TaskManagerSetup taskManager;
  private final Path directory;
  private final WorkerPort port;
  private final JvmCommand command;
  private @Nullable ClassArchive archive;
  private @Nullable ProcessGroup processes;
  private @Nullable Connection connection;

  /** Starts nothing yet. */
  WorkerJvm(Deployment deployment, TaskManagerSetup taskManager, Path directory)
      throws IOException {
    this.deployment = deployment;
    this.taskManager = taskManager;
    this.directory = directory;
    port = WorkerPort.reserve();
    try {
      log =
          new WorkerLog(
              taskManager.logs(), deployment.id(), port.number(), deployment.setup().secrets());
    } catch (IOException e) {
      port.close();
      throw e;
    }
    command = new JvmCommand(deployment, taskManager, port.number(), directory);
  }

  int port() {
    return port.number();
  }

  /** Returns once the JVM has connected. Throws {@link IOException} also if it exits first. */
  Connection start(Runnable whileWaiting) throws IOException {
    try (StartMarker marker = StartMarker.in(taskManager.cache())) {
      requireMemory(marker.countOthers(Instant.now()));
      return launch(whileWaiting);
    }
  }

  private void requireMemory(int startingWorkers) {
    if (!taskManager.isInContainer()) {
      Optional<String> refusal =
          MachineMemory.read(ROOT)
              .map(memory -> memory.afterStarting(startingWorkers))
              .flatMap(MachineMemory::refusal);
      if (refusal.isPresent()) {
        throw new WorkerFailure(
            taskManager.host() + " cannot hold another worker: " + refusal.get());
      }
    }
  }

  private Connection launch(Runnable whileWaiting) throws IOException {
    new OldLogs(taskManager.logs()).delete(Instant.now());
    Path own = WorkerDirectory.ownFolderIn(directory);
    Path arguments = writeArguments(own, whileWaiting);
    boolean isShort = own.toString().length() <= MAX_SOCKET_FOLDER_CHARS;
    Path socketFolder = Files.createTempDirectory(isShort ? own : Path.of("/tmp"), "gale-");
    Path socket = socketFolder.resolve("socket");
    try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      server.bind(UnixDomainSocketAddress.of(socket));
      // The id is there for whoever looks at the list of processes.
      List<String> line =
          List.of(
              command.java().toString(),
              "@" + arguments,
              MAIN_CLASS,
              socket.toString(),
              deployment.id());
      processes = new ProcessGroup(line, directory, command.environment(), log.output());
      int maxBodyBytes = (int) Math.min(Integer.MAX_VALUE, Runtime.getRuntime().maxMemory() / 8);
      connection = new Connection(accept(server, processes, whileWaiting), maxBodyBytes);
      return connection;
    } finally {
      Files.deleteIfExists(socket);
      Files.delete(socketFolder);
    }
  }

  private Path writeArguments(Path own, Runnable whileWaiting) throws IOException {
    WorkerDirectory.prepare(directory, log.artifacts());
    WorkerSetup.Jvm wanted = deployment.setup().jvm();
    FileCache cache = new FileCache(taskManager.cache());
    WorkerClassPath classPath =
        WorkerClassPath.of(
            deployment.classPath(), wanted.classPathBeginning(), wanted.classPathEnd(), own, cache);
    Path logConfig =
        directory.relativize(
            log.writeConfig(own, taskManager.place() == TaskManagerSetup.Place.POD));
    List<String> flags = new ArrayList<>();
    flags.add("-Dlog4j.configurationFile=" + logConfig);
    flags.add("-D" + LogSecrets.PROPERTY + "=" + LogSecrets.MASKING_EVENTS);
    flags.add("-D" + StandardStreams.LOG_CONFIG_PROPERTY + "=" + logConfig);
    if (taskManager.isInContainer()) {
      WorkerDirectory.linkFilesOf(Path.of("").toAbsolutePath(), directory);
    } else {
      archive = new ClassArchive(command.java(), classPath.shared(), own, cache);
      flags.addAll(archive.flags(whileWaiting));
    }
    List<String> all = new ArrayList<>(command.flags(flags));
    all.addAll(List.of("-cp", String.join(File.pathSeparator, classPath.all())));
    return Files.writeString(own.resolve("arguments"), JvmFlags.asArgumentFile(all));
  }

  private static SocketChannel accept(
      ServerSocketChannel server, ProcessGroup processes, Runnable whileWaiting)
      throws IOException {
    try (Selector selector = Selector.open()) {
      server.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
      while (selector.select(ACCEPT_POLL_MILLIS) == 0) {
        if (!processes.isAlive()) {
          throw new IOException("The JVM has exited");
        }
        whileWaiting.run();
      }
      return Objects.requireNonNull(server.accept());
    }
  }

  /** Lets later workers start faster. Call once this one has done some work. */
  void shareLoadedClasses() throws IOException {
    ClassArchive unbuilt = archive;
    archive = null;
    if (unbuilt != null) {
      unbuilt.buildInBackground();
    }
  }

  /** Explains why the socket has closed, or was never opened. */
  String explain(IOException symptom) {
    if (processes == null) {
      return "The worker's JVM cannot start: " + symptom;
    }
    return ExitCause.of(
        processes.killUnlessEnding(), log.lastOutput(), command.heapMb(), log.artifacts());
  }

  /** Returns once no process is left. */
  @Override
  public void close() throws IOException {
    Connection open = connection;
    try (port;
        open) {
      if (processes != null) {
        processes.kill();
      }
      log.close();
    }
  }
}
