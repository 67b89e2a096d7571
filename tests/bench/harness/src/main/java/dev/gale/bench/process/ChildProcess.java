package dev.gale.bench.process;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** A process that ends, with its descendants, when it is closed or when this JVM exits. */
public final class ChildProcess implements AutoCloseable {
  public static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin", "java").toString();

  /** Time for a profiler in the child to write its recording. */
  private static final Duration GRACE = Duration.ofSeconds(10);

  // The lock of this set also guards `exiting`, so that nothing starts behind the hook's back.
  private static final Set<ChildProcess> OPEN = new HashSet<>();
  private static boolean exiting;

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(ChildProcess::closeAll, "end-children"));
  }

  private final String name;
  private final Process process;
  private final Path output;

  private ChildProcess(String name, Process process, Path output) {
    this.name = name;
    this.process = process;
    this.output = output;
  }

  /** Starts a process in {@code directory}, with its console in a file there. */
  public static ChildProcess start(String name, ProcessBuilder builder, Path directory)
      throws IOException {
    Path output = directory.resolve(name + ".out");
    builder.directory(directory.toFile()).redirectErrorStream(true).redirectOutput(output.toFile());
    // Every engine runs on the JDK that the report names.
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    synchronized (OPEN) {
      if (exiting) {
        throw new BenchmarkException("the benchmark was interrupted");
      }
      ChildProcess child = new ChildProcess(name, builder.start(), output);
      OPEN.add(child);
      return child;
    }
  }

  public void awaitSuccess(Duration limit) throws InterruptedException {
    if (!process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS)) {
      throw new BenchmarkException(
          name + " did not finish in " + limit.toSeconds() + " s; see " + output);
    }
    if (process.exitValue() != 0) {
      throw exited();
    }
  }

  public void requireAlive() {
    if (!process.isAlive()) {
      throw exited();
    }
  }

  /** What it has printed so far. */
  public String console() throws IOException {
    return Files.readString(output);
  }

  public long pid() {
    return process.pid();
  }

  public List<ProcessHandle> descendants() {
    return process.descendants().toList();
  }

  /** Ends it with no chance to clean up. */
  public void kill() {
    process.destroyForcibly();
    close();
  }

  @Override
  public void close() {
    // Listed first: once the process is gone, nothing links its children to it.
    List<ProcessHandle> family = new ArrayList<>(descendants());
    family.add(process.toHandle());
    family.forEach(ProcessHandle::destroy);
    process.onExit().completeOnTimeout(process, GRACE.toMillis(), TimeUnit.MILLISECONDS).join();
    family.forEach(ProcessHandle::destroyForcibly);
    process.onExit().join();
    synchronized (OPEN) {
      OPEN.remove(this);
    }
  }

  private BenchmarkException exited() {
    return new BenchmarkException(
        name + " exited with code " + process.exitValue() + "; see " + output);
  }

  private static void closeAll() {
    List<ChildProcess> children;
    synchronized (OPEN) {
      exiting = true;
      children = List.copyOf(OPEN);
    }
    children.parallelStream().forEach(ChildProcess::close);
  }
}
