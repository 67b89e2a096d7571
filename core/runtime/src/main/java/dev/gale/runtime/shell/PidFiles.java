package dev.gale.runtime.shell;

import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;

/** The folder in which child processes leave a file named for their id, for Storm's supervisor. */
public record PidFiles(Path directory) {
  private static final Duration GRACE = Duration.ofSeconds(1);

  /** The system knows only roughly when a process started. */
  private static final Duration CLOCK_SLACK = Duration.ofSeconds(5);

  /** Ends the children that no {@link Shells} knew, such as that of a shell made in prepare. */
  public void endTheLiving() {
    ProcessFamily family =
        ProcessFamily.of(files().flatMap(file -> writerOf(file).stream()).toList());
    family.terminate();
    family.killAfter(GRACE);
  }

  void forgetTheDead() {
    files().filter(file -> processNamedBy(file).isEmpty()).forEach(File::delete);
  }

  private Stream<File> files() {
    return Stream.ofNullable(directory.toFile().listFiles())
        .flatMap(Stream::of)
        .filter(file -> file.getName().matches("[0-9]{1,18}"));
  }

  /** An id may have passed to another process since: one that is not ours, or is too young. */
  private static Optional<ProcessHandle> writerOf(File file) {
    Instant latestStart = Instant.ofEpochMilli(file.lastModified()).plus(CLOCK_SLACK);
    return processNamedBy(file)
        .filter(process -> process.info().startInstant().filter(latestStart::isAfter).isPresent())
        .filter(process -> ProcessHandle.current().descendants().anyMatch(process::equals));
  }

  private static Optional<ProcessHandle> processNamedBy(File file) {
    return ProcessHandle.of(Long.parseLong(file.getName()));
  }
}
