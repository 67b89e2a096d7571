package dev.gale.fleet.storm;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;

/**
 * How far a saved topology has come. Each phase is noted before its first step, so that a command
 * which was killed can be run again. The names are stored.
 */
public enum Phase {
  ON_STORM,
  /** It runs on Storm, and may be on Gale too, inactive. */
  STAGING_ON_GALE,
  /** It is being killed on Storm, and is then activated on Gale. */
  LEAVING_STORM,
  ON_GALE,
  STAGING_ON_STORM,
  LEAVING_GALE;

  private static final String FILE = "phase";

  /** Empty unless the folder holds a whole topology. */
  public static Optional<Phase> in(Path folder) throws IOException {
    try {
      return Optional.of(valueOf(Files.readString(folder.resolve(FILE)).strip()));
    } catch (NoSuchFileException unsaved) {
      return Optional.empty();
    }
  }

  public void noteIn(Path folder) throws IOException {
    Path draft =
        Files.writeString(folder.resolve(FILE + ".new"), name(), CREATE, TRUNCATE_EXISTING, SYNC);
    Files.move(draft, folder.resolve(FILE), StandardCopyOption.ATOMIC_MOVE);
  }
}
