package dev.gale.bench.probe;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** The files through which the harness and any number of worker processes talk during one run. */
public record ProbeFiles(Path directory) {
  /** The topology setting that names the directory. */
  public static final String DIRECTORY_SETTING = "bench.probe.directory";

  /** The topology setting for how many milliseconds a probe sleeps between looks for a request. */
  public static final String POLL_SETTING = "bench.probe.poll.millis";

  /** Where each task leaves its process id once it has started. */
  public Path startedTasks() {
    return directory.resolve("started");
  }

  /** Asks every worker process for a {@link Snapshot}. Requests count from zero. */
  public Path request(int number) {
    return directory.resolve("request-" + number);
  }

  public Path reply(int number, long pid) {
    return directory.resolve("reply-" + number + "-" + pid);
  }

  /** While it exists, each snapshot collects garbage and measures memory. */
  public Path weigh() {
    return directory.resolve("weigh");
  }

  /** Tells the spouts to emit no more. */
  public Path stop() {
    return directory.resolve("stop");
  }

  /** Tells stopped spouts to emit a few more tuples for each of its bytes. */
  public Path nudge() {
    return directory.resolve("nudge");
  }

  /** Writes so that no reader sees half a file. */
  public void write(Path file, Serializable content) throws IOException {
    Path draft = Files.createTempFile(directory, "draft", null);
    try (var out = new ObjectOutputStream(new BufferedOutputStream(Files.newOutputStream(draft)))) {
      out.writeObject(content);
    }
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }

  public <T> T read(Path file, Class<T> type) throws IOException {
    try (var in = new ObjectInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
      return type.cast(in.readObject());
    } catch (ClassNotFoundException e) {
      throw new IOException(file + " was written by another version of the benchmark", e);
    }
  }
}
