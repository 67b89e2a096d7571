package dev.gale.cli.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gale.bridge.RefusedException;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** A module with libraries that few runs need. It is built and loaded on first need. */
public enum Extension {
  YARN,
  KUBERNETES,
  ARTIFACTS,
  COMPARE;

  private static final Set<Extension> LOADED = EnumSet.noneOf(Extension.class);

  /** Adds it to this process, unless it is there. */
  public void load() throws IOException {
    synchronized (LOADED) {
      if (!LOADED.contains(this)) {
        SystemClassPath.append(jars());
        LOADED.add(this);
      }
    }
  }

  /** Builds the module if it is missing or out of date, and gives its jar and its libraries. */
  public List<Path> jars() throws IOException {
    String module = "gale-" + name().toLowerCase(Locale.ROOT);
    String home = System.getProperty("gale.home");
    if (home == null) {
      throw new RefusedException("This needs " + module + ", which only bin/gale can load.");
    }
    Process build =
        new ProcessBuilder(Path.of(home, "bin/gale").toString(), "--build", module)
            .redirectError(Redirect.INHERIT)
            .start();
    Path built = Path.of(new String(build.getInputStream().readAllBytes(), UTF_8));
    if (build.onExit().join().exitValue() != 0) {
      throw new RefusedException("Cannot go on without " + module + ".");
    }

    try (Stream<Path> libraries = Files.list(built.resolve("lib"))) {
      return Stream.concat(Stream.of(built.resolve(module + ".jar")), libraries.sorted()).toList();
    }
  }
}
