package dev.gale.runtime.shell;

import static dev.gale.bridge.PrivateField.SHELL_COMMAND;
import static dev.gale.bridge.PrivateField.SHELL_ENVIRONMENT;
import static dev.gale.bridge.PrivateField.SHELL_EXCEPTION;
import static dev.gale.bridge.PrivateField.SHELL_HEARTBEAT_TIMER;
import static dev.gale.bridge.PrivateField.SHELL_IS_RUNNING;
import static dev.gale.bridge.PrivateField.SHELL_LAST_HEARTBEAT;
import static dev.gale.bridge.PrivateField.SHELL_PROCESS;
import static dev.gale.bridge.PrivateField.SHELL_SUBPROCESS;

import dev.gale.bridge.PrivateField;
import java.io.File;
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

/** A ShellBolt or ShellSpout, steered through the private fields that both have. */
record Shell(Object component) {
  static final List<Class<?>> KINDS = List.of(ShellBolt.class, ShellSpout.class);

  static Optional<Shell> of(Object object) {
    return KINDS.stream().anyMatch(kind -> kind.isInstance(object))
        ? Optional.of(new Shell(object))
        : Optional.empty();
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
    get(SHELL_ENVIRONMENT, Map.class).ifPresent(own -> environment.putAll((Map<?, ?>) own));
    environment.put(name, value);
    SHELL_ENVIRONMENT.set(component, environment);
  }

  /** Whether the program can be started as things are now, from the PATH or from {@code folder}. */
  boolean findsProgram(File folder) {
    String program =
        get(SHELL_COMMAND, String[].class)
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
    Stream<String> command = get(SHELL_COMMAND, String[].class).stream().flatMap(Stream::of);
    SHELL_COMMAND.set(component, Stream.concat(launcher.stream(), command).toArray(String[]::new));
  }

  /** Makes an {@code open} or {@code prepare} that is yet to come fail. */
  void forbidLaunch() {
    if (get(SHELL_PROCESS, ShellProcess.class).isEmpty()) {
      SHELL_COMMAND.set(component, new String[0]);
    }
  }

  /** Present from the launch on, even if the child never answers. */
  Optional<ProcessHandle> child() {
    return get(SHELL_PROCESS, ShellProcess.class)
        .map(SHELL_SUBPROCESS::get)
        .map(process -> ((Process) process).toHandle());
  }

  void heardFromChild() {
    get(SHELL_LAST_HEARTBEAT, AtomicLong.class)
        .ifPresent(time -> time.set(System.currentTimeMillis()));
  }

  /** The child's id, exit code and stderr, once the shell has given up on it. */
  Optional<String> failureMessage() {
    return get(SHELL_EXCEPTION, Throwable.class).map(Throwable::getMessage);
  }

  /** What {@code cleanup} would do, which a shell that failed to open never gets. */
  void stopThreads() {
    SHELL_IS_RUNNING.set(component, false);
    get(SHELL_HEARTBEAT_TIMER, ExecutorService.class).ifPresent(ExecutorService::shutdownNow);
  }

  private <T> Optional<T> get(PrivateField field, Class<T> type) {
    return Optional.ofNullable(field.get(component)).map(type::cast);
  }
}
