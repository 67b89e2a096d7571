package dev.gale.bridge.client;

import dev.gale.bridge.StormVersion;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Fits a topology's jars to Gale's Storm, and runs none of their code. Thread-safe. */
public interface JarLinker {
  /** The result is for reading only, and may include the given files. */
  List<Path> link(List<Path> jars, StormVersion builtFor) throws IOException;
}
