package dev.gale.runtime.shell;

import java.io.File;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.storm.spout.ShellSpout;
import org.apache.storm.task.ShellBolt;
import org.apache.storm.utils.ShellProcess;

/**
 * A ShellBolt or ShellSpout. All that Gale knows of their private parts is here: both have the same
 * ones, and the Storm they come from is always Gale's own.
 *
 * @param kind which of the two {@code component} extends
 */
record Shell(Class<?> kind, Object component) {
  static final List<Class<?>> KINDS = List.of(ShellBolt.class, ShellSpout.class);

  static Optional<Shell> of(Object object) {
    return KINDS.stream()
        .filter(kind -> kind.isInstance(object))
        .findFirst()
        .map(kind -> new Shell(kind, object));
  }

  /** Whether the caller was reached from the method that ends in {@code System.exit}. */
  static boolean isDyingOnThisThread() {
    return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
        .walk(
            frames ->
                frames.anyMatch(
                    f -> KINDS.contains(f.getDeclaringClass()) && f.getMethodName().equals("die")));
  }

  void addToEnvironment(String name, String value) {
    Map<Object, Object> environment = new HashMap<>();
    get("env", Map.class).ifPresent(own -> environment.putAll((Map<?, ?>) own));
    environment.put(name, value);
    set("env", environment);
  }

  /** Whether the program can be started as things are now, from the PATH or from {@code folder}. */
  boolean findsProgram(File folder) {
    String program =
        get("command", String[].class)
            .filter(words -> words.length > 0)
            .map(words -> words[0])
            .orElse("");
    Stream<File> places =
        program.contains("/")
            ? Stream.of(program.startsWith("/") ? new File("/") : folder)
            : Stream.of(System.getenv().getOrDefault("PATH", "").split(":", -1)).map(File::new);
    return places
        .map(place -> new File(place, program))
        .anyMatch(f -> f.isFile() && f.canExecute());
  }

  /** Has the child started through {@code launcher}, which must exec its arguments. */
  void launchThrough(List<String> launcher) {
    Stream<String> command = get("command", String[].class).stream().flatMap(Stream::of);
    set("command", Stream.concat(launcher.stream(), command).toArray(String[]::new));
  }

  /** Makes an {@code open} or {@code prepare} that is yet to come fail. */
  void forbidLaunch() {
    if (get("process", ShellProcess.class).isEmpty()) {
      set("command", new String[0]);
    }
  }

  /** Present from the launch on, even if the child never answers. */
  Optional<ProcessHandle> child() {
    return get("process", ShellProcess.class)
        .flatMap(process -> read(ShellProcess.class, "subprocess", process))
        .map(process -> ((Process) process).toHandle());
  }

  void heardFromChild() {
    get("lastHeartbeatTimestamp", AtomicLong.class)
        .ifPresent(time -> time.set(System.currentTimeMillis()));
  }

  /** The child's id, exit code and stderr, once the shell has given up on it. */
  Optional<String> failureMessage() {
    return get("exception", Throwable.class).map(Throwable::getMessage);
  }

  /** What {@code cleanup} would do, which a shell that failed to open never gets. */
  void stopThreads() {
    set("running", false);
    get("heartBeatExecutorService", ExecutorService.class).ifPresent(ExecutorService::shutdownNow);
  }

  private <T> Optional<T> get(String name, Class<T> type) {
    return read(kind, name, component).map(type::cast);
  }

  private void set(String name, Object value) {
    try {
      field(kind, name).set(component, value);
    } catch (ReflectiveOperationException e) {
      throw unknownStorm(e);
    }
  }

  private static Optional<Object> read(Class<?> declarer, String name, Object target) {
    try {
      return Optional.ofNullable(field(declarer, name).get(target));
    } catch (ReflectiveOperationException e) {
      throw unknownStorm(e);
    }
  }

  private static Field field(Class<?> declarer, String name) throws NoSuchFieldException {
    Field field = declarer.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }

  private static LinkageError unknownStorm(ReflectiveOperationException cause) {
    return new LinkageError(
        "These shell classes are not those of the storm-client that Gale is built on", cause);
  }
}
