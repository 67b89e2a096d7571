package dev.gale.store;

import dev.gale.bridge.Storage;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.slf4j.LoggerFactory;

/** Keeps a stored file that cannot be understood from stopping work on the others. */
public final class Damage {
  /** A server reads the same files every few seconds. */
  private static final Set<String> REPORTED = ConcurrentHashMap.newKeySet();

  private Damage() {}

  /** Empty if there is no such file, and with a warning if {@code reader} cannot make it out. */
  public static <T> Optional<T> skipping(Storage storage, String path, Function<Document, T> reader)
      throws IOException {
    try {
      return Document.read(storage, path).map(reader);
    } catch (RuntimeException e) {
      if (REPORTED.add(path)) {
        LoggerFactory.getLogger("dev.gale.console")
            .warn("Skipping {} in the storage. {}", path, e.getMessage(), e);
      }
      return Optional.empty();
    }
  }
}
