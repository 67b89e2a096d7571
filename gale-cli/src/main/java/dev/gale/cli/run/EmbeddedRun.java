package dev.gale.cli.run;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.gale.bridge.ClassPath;
import dev.gale.bridge.Cluster;
import dev.gale.bridge.ClusterException;
import dev.gale.bridge.RefusedException;
import dev.gale.bridge.Session;
import dev.gale.bridge.Session.ConfigSources;
import dev.gale.bridge.loader.TopologyClassLoader;
import dev.gale.flink.EmbeddedCluster;
import java.io.File;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of a user's main against a Flink in this process, from start to exit status. */
public final class EmbeddedRun {
  private static final Duration LATE_SUBMISSION = Duration.ofSeconds(5);
  private static final long STOP_DEADLINE_SECONDS = 30;
  private static final int MAX_CAUSES = 20;

  private final Logger console = LoggerFactory.getLogger(Logging.CONSOLE);
  private final UserProgram program;
  private final GaleDirectory directory;
  private final @Nullable Duration ttl;
  private final CountDownLatch mainDone = new CountDownLatch(1);
  private final AtomicInteger signals = new AtomicInteger();

  /** The first reason to stop decides it. */
  private final CompletableFuture<Integer> exitStatus = new CompletableFuture<>();

  private final CompletableFuture<Void> stopped = new CompletableFuture<>();

  /**
   * Logging must have started.
   *
   * @param ttl how long to run after main is done; without one, until no topology is left
   */
  public EmbeddedRun(UserProgram program, GaleDirectory directory, @Nullable Duration ttl) {
    this.program = program;
    this.directory = directory;
    this.ttl = ttl;
  }

  /** Returns the exit status, once topologies and Flink have stopped. */
  public int run(ConfigSources config, Map<String, String> flinkOptions) throws IOException {
    ClassPath classPath = new ClassPath(platformJars(), absolute(program.jars().stream()));
    // Never closed: the user's shutdown hooks still load classes from it.
    ClassLoader loader = new TopologyClassLoader(classPath, getClass().getClassLoader());
    MethodHandle main = program.findMain(loader);

    Signals.onTermination(this::signalled);
    HeapWatch.start();
    Path flinkFiles = Files.createDirectories(directory.scratch().resolve("flink"));
    Cluster cluster = new StartingCluster(() -> EmbeddedCluster.start(flinkFiles, 1, flinkOptions));
    Session session;
    try {
      session = openSession(loader, cluster, classPath, config);
    } catch (RuntimeException e) {
      stop(cluster::close);
      throw e;
    }

    console.info("Starting {}. Ctrl-C stops it. Log: {}", program.mainClass(), directory.logFile());
    UserMain user = new UserMain(mainDone::countDown, this::mainExited, e -> mainThrew(e, session));
    user.start(main, program.args(), loader);
    Daemons.start("gale-watch", () -> watch(session, user, loader));

    int status = exitStatus.join();
    stop(
        () -> {
          try (cluster) {
            session.close();
          }
        });
    return status;
  }

  private Session openSession(
      ClassLoader loader, Cluster cluster, ClassPath classPath, ConfigSources config) {
    Thread thread = Thread.currentThread();
    ClassLoader own = thread.getContextClassLoader();
    thread.setContextClassLoader(loader); // Storm finds defaults.yaml through it.
    try {
      Session.Factory factory = ServiceLoader.load(Session.Factory.class, loader).iterator().next();
      return factory.open(cluster, classPath, config, directory.scratch());
    } finally {
      thread.setContextClassLoader(own);
    }
  }

  /** Ends the run when main is done, and then either the TTL is up or no topology is left. */
  private void watch(Session session, UserMain user, ClassLoader loader) {
    try {
      mainDone.await();
      if (ttl != null) {
        CompletableFuture.delayedExecutor(ttl.toSeconds(), SECONDS)
            .execute(() -> exitStatus.complete(session.tally().failed() > 0 ? 1 : 0));
      }
      session.awaitNoTopologies();
      if (session.tally().started() == 0) {
        user.awaitLeftoverThreads(loader, LATE_SUBMISSION);
        session.awaitNoTopologies();
      }
      if (session.tally().started() == 0 && !exitStatus.isDone()) {
        console.info("{} submitted no topology.", program.mainClass());
      }
      exitStatus.complete(session.tally().failed() > 0 ? 1 : 0);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void signalled(int status) {
    if (signals.getAndIncrement() > 0) {
      stopped.complete(null);
    } else {
      console.info("Stopping. Press Ctrl-C again to stop at once.");
      exitStatus.complete(status);
    }
  }

  private void mainExited(int status) {
    console.error("{} exited with status {}.", program.mainClass(), status);
    exitStatus.complete(status);
  }

  private void mainThrew(Throwable error, Session session) {
    Optional<String> explanation =
        Stream.iterate(error, cause -> cause != null, Throwable::getCause)
            .limit(MAX_CAUSES)
            .flatMap(cause -> explain(cause, session).stream())
            .findFirst();
    console.error("{}", explanation.orElse(program.mainClass() + " failed: " + error), error);
    if (explanation.isEmpty()) {
      error.printStackTrace(System.err); // The user's own bug, for which they need the trace.
    }
    exitStatus.complete(1);
  }

  private static Optional<String> explain(Throwable error, Session session) {
    if (error instanceof ClusterException || error instanceof RefusedException) {
      return Optional.ofNullable(error.getMessage());
    }
    return LinkageAdvice.about(error).or(() -> session.explain(error));
  }

  /** Waits for {@code closing}, but not past the deadline or a second Ctrl-C. */
  private void stop(Runnable closing) {
    Daemons.start(
        "gale-stop",
        () -> {
          try {
            closing.run();
          } catch (RuntimeException e) {
            console.warn("Could not stop cleanly: {}", e.toString(), e);
          } finally {
            stopped.complete(null);
          }
        });
    boolean inTime =
        stopped
            .thenApply(done -> true)
            .completeOnTimeout(false, STOP_DEADLINE_SECONDS, SECONDS)
            .join();
    if (!inTime) {
      console.warn("Still not stopped after {} s, so exiting anyway.", STOP_DEADLINE_SECONDS);
    }
  }

  /** gale.platform names a file that holds a class path, relative to that file. */
  private static List<String> platformJars() throws IOException {
    Path list = Path.of(System.getProperty("gale.platform"));
    String[] jars = Files.readString(list).strip().split(File.pathSeparator, -1);
    return absolute(Arrays.stream(jars).map(list::resolveSibling));
  }

  private static List<String> absolute(Stream<Path> files) {
    return files.map(file -> file.toAbsolutePath().toString()).toList();
  }
}
